"""A period that a figure's own clause leaves open, and what the calendar says of its kind."""

import re

from core.forecasts.cover import Cover
from core.forecasts.figures import Kind
from core.forecasts.periods import in_year, months_since, nearest, plain_period
from core.formats.columns import iso_date
from core.numerals.expressions import Expression, Value
from core.numerals.subjects import Subject, period_at

ANNOUNCES = re.compile(r"发布|公[布告]|披露")
_LONGEST_DELAY = 4  # months, for which a period that has ended may be unreported and so forecast
_FORM_PERIOD = re.compile(r"起讫日期[^:\n]{0,40}:\s*([\d/]{8,10})\s?[~-]\s?([\d/]{8,10})")


def _form_period(folded: str) -> str:
    """An exchange's form for results gives its period once, in a field of its own."""
    found = _FORM_PERIOD.search(folded)
    first, last = map(iso_date, found.groups()) if found else (None, None)
    return plain_period(f"{first[:7]}/{last[:7]}") if first and last else ""


class Timing:
    def __init__(self, cover: Cover, document: str) -> None:
        self._cover = cover
        self._of_the_form = _form_period(document)
        self._folded = ""
        self._dates: list[Expression] = []
        self._listed: list[Value] = []  # the last list or range of periods
        self._year = ""  # the last one named
        self._lent = ""  # by 公司发布2025年半年报, to the sentence after it

    def begin(self, folded: str, dates: list[Expression]) -> None:
        announced = len(self._dates) == 1 and ANNOUNCES.search(self._folded)
        self._lent = period_at(0, 1, [self._dates[0].value]) if announced and not dates else ""
        self._folded, self._dates = folded, dates
        if self._cover.date:
            self._year = ""

    def meet(self, date: Expression) -> None:
        first, last = str(date.value.value), str(date.value.end or "")
        if first[:4].isdecimal():
            self._year = first[:4]
        if date.group_size > 1:
            self._listed = [one.value for one in self._dates if one.group == date.group]
        elif first.isdecimal() and last.isdecimal():
            self._listed = [Value(str(year)) for year in range(int(first), int(last) + 1)]
        elif first.isdecimal() and self._listed and self._listed[-1].value == str(int(first) - 1):
            self._listed = [*self._listed, date.value]  # 新增2027年预测

    def of(self, found: Expression, subject: Subject, said: Kind | None) -> tuple[str, Kind]:
        """`said` is the kind that the words give."""
        if subject.metric and subject.metric.timeless:
            return "", said if said in (Kind.PREVIOUS, Kind.CONSENSUS) and said else Kind.FORECAST
        period = plain_period(subject.period or self._from_list(found, said) or self._lent)
        period = period or self._of_the_form
        whole_year = not period and "全年" in self._folded[: found.span.start][-30:]
        if whole_year:
            period = "--12"
        if self._year:
            period = in_year(period, self._year)
        kind = self._kind(said, period, compared=subject.compared)
        if period.startswith("--") and self._cover.date:
            period = nearest(period, self._cover.date, kind)
        return (period[:4] if period[0] != "-" else "") if whole_year else period, kind

    def _from_list(self, found: Expression, said: Kind | None) -> str:
        size = found.group_size
        # A report that adds a year has no earlier forecast for it.
        listed = self._listed[:size] if said is Kind.PREVIOUS else self._listed
        return period_at(found.place, size, listed) if size == len(listed) > 1 else ""

    def _kind(self, said: Kind | None, period: str, *, compared: bool) -> Kind:
        """The calendar decides where the words do not, and overrules a cue that ran on too far."""
        if said and said not in (Kind.FORECAST, Kind.ACTUAL):
            return said
        age = months_since(period, self._cover.date)
        ahead = age is not None and age <= 0
        marks = {
            one.span.of(self._folded)[-1]
            for one in self._dates
            if str(one.value.value) <= period <= str(one.value.end or one.value.value)
        }
        if marks & {"e", "f"} or (ahead and self._cover.research):
            return Kind.FORECAST
        if compared or "a" in marks or (age or 0) > _LONGEST_DELAY:
            return Kind.FORECAST if ahead else Kind.ACTUAL
        return said or Kind.ACTUAL
