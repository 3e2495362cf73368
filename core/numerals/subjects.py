"""The metric and period that a sentence states for each of its figures."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from core.numerals.date_forms import Certainty
from core.numerals.expressions import DATE, TIME, Expression, Value, index_at
from core.numerals.growth import CONTINUES, MOVE, figure_name
from core.numerals.metrics import Metric, mentions
from core.numerals.reading import expressions_in, folded_text, is_within
from core.numerals.units import DURATIONS, LIST_MARK, PERCENT, TIMES
from core.spans import Span

_REACH = 30
_MARKS = re.compile(
    r"(?P<sentence>[。!?]|\n\s{0,4}(?:\n|\d{1,2}[.、](?!\d)))|(?P<clause>,)|(?P<open>\()|(?P<close>\))"
    r"|(?P<undated>[今明去后前本隔]年(?!同期)|[本上下]一?(?:季|财?年)|[本上下]个?月|目前|当前|未来)"
    r"|(?P<whole_year>全年)|(?P<semicolon>;)"
)
_COMPARED_WITH = re.compile(r"(?:[较比从自由]|[高低优逊]于|相对于?|持平于?)\Z")
# In 毛利率受惠单价调整增加1%, the 单价 is a cause and the figure is not about it.
_CAUSE = re.compile(r"(?:受[惠益]于?|因为?|由于)\Z")
_ITS_FIGURE = re.compile(r"的\s?-?\d")
_STATED = re.compile(r".{0,4}?\d")
_METRIC_LIST_GAP = re.compile(rf"{LIST_MARK}(?:税后)?")
_BEFORE_ITS_METRIC = re.compile(r"\s?的?(?:\d{2,4}[年ef]?的?)?(?:预估|目标|动态)?")


class Subject(NamedTuple):
    """What a sentence says that one of its expressions is."""

    name: str = ""  # the metric's, with a suffix for a move
    period: str = ""
    metric: Metric | None = None
    mention: int = 0  # where the metric, or the list that it is in, is named
    compared: bool = False  # it is the 4.7元 of 从2018年的4.7元


@dataclass
class _Topic:
    """What the sentence is speaking of so far."""

    metrics: list[Metric] = field(default_factory=list)
    periods: list[Value] = field(default_factory=list)
    named_in_this_clause: bool = False
    mention: int = 0


def metric_and_period(text: str, span: Span) -> tuple[str, str]:
    """Both are "" where the sentence states none. A period that is a range is `start/end`."""
    if not is_within(text, span):
        return "", ""
    index = index_at(expressions_in(text, Certainty.LIKELY), span)
    return ("", "") if index is None else subjects_in(text)[index][:2]


@lru_cache(maxsize=16)
def subjects_in(text: str) -> list[Subject]:
    """One for each of the text's expressions, its likely dates included."""
    return _Reader(folded_text(text), expressions_in(text, Certainty.LIKELY)).subjects()


class _Reader:
    """One pass over the figures, dates, metrics and punctuation of a text, in order."""

    def __init__(self, folded: str, expressions: tuple[Expression, ...]) -> None:
        self.folded = folded
        self.expressions = expressions
        self.mentions = dict(mentions(folded))
        self.metric_at = {span.start: metric for span, metric in self.mentions.items()}
        self.topic = _Topic()
        self.outside_brackets: list[_Topic] = []
        # The 2018年 of 从2018年的4.7元, which dates the next figure only.
        self.aside: list[Value] | None = None
        self.lead_start = self.metric_end = 0
        self.lead = ""
        self.listed_dates: list[Value] = []
        self.undated = list(folded)

    def subjects(self) -> list[Subject]:
        items: list[tuple[Span, Expression | Metric | str]] = [
            *((found.span, found) for found in self.expressions),
            *self.mentions.items(),
            *((Span(*mark.span()), mark.lastgroup or "") for mark in _MARKS.finditer(self.folded)),
        ]
        subjects = []
        reached = 0
        for span, item in sorted(items, key=lambda pair: pair[0]):
            if isinstance(item, Expression):
                subjects.append(self._expression(item))
                reached = span.end
            elif span.start < reached:
                continue  # The comma of 1,200 or the bps of 9bps.
            elif isinstance(item, Metric):
                self._metric(span, item)
            else:
                self._mark(span, item)
        return subjects

    def _mark(self, span: Span, mark: str) -> None:
        if mark == "undated":
            self._periods(span, [])
            return
        if mark == "whole_year":
            years = [str(period.value)[:4] for period in self.topic.periods]
            self._periods(span, [Value(year, unit=DATE) for year in years if year.isdecimal()])
            return
        self.lead_start, self.aside = span.end, None
        if mark == "sentence" or (mark == "semicolon" and not self.outside_brackets):
            self.topic, self.outside_brackets = _Topic(), []
        elif mark == "close":
            self.topic = self.outside_brackets.pop() if self.outside_brackets else self.topic
        elif mark == "open":
            self.outside_brackets.append(self.topic)
            self.topic = replace(self.topic, named_in_this_clause=False)
        else:
            self.topic.named_in_this_clause = False

    def _metric(self, span: Span, metric: Metric) -> None:
        if _CAUSE.search(self.folded, max(0, span.start - 3), span.start) and not _STATED.match(
            self.folded, span.end
        ):
            return
        listed = _METRIC_LIST_GAP.fullmatch(self.folded, self.metric_end, span.start)
        self.topic.metrics = [*self.topic.metrics[-8:], metric] if listed else [metric]
        self.topic.mention = self.topic.mention if listed else span.start
        self.topic.named_in_this_clause = True
        self.metric_end = self.lead_start = span.end

    def _periods(self, span: Span, periods: list[Value]) -> None:
        if not _COMPARED_WITH.search(self.folded, max(0, span.start - 3), span.start):
            self.topic.periods = periods
        elif _ITS_FIGURE.match(self.folded, span.end) or not MOVE.search(
            self.folded, span.end, span.end + 6
        ):
            self.aside = periods

    def _expression(self, found: Expression) -> Subject:
        if found.value.unit in (DATE, TIME, *DURATIONS.split()):
            self.undated[found.span.start : found.span.end] = "\0" * len(found.span.of(self.folded))
            if found.value.unit == DATE:
                if found.place == 0:
                    self.listed_dates = []
                    self._periods(found.group, self.listed_dates)
                self.listed_dates.append(found.value)
            return Subject()
        if not found.value.unit and self._is_part_of_a_name(found):
            return Subject()
        if found.place == 0:
            start = max(self.lead_start, found.span.start - _REACH)
            self.lead = "".join(self.undated[start : found.span.start])
        end = self._end_of_list(found)
        metric = self._metric_of(found, end)
        trail = self.folded[end : end + _REACH]
        name = figure_name(metric, found.value.unit, self.lead, trail) if metric else ""
        periods = self.topic.periods if self.aside is None else self.aside
        # In 营收和净利润为10/12亿元和1/2亿元, each metric has its own run of the list.
        runs = len(self.topic.metrics) if metric else 1
        size = (
            found.group_size // runs if runs and not found.group_size % runs else found.group_size
        )
        if size == 1 and len(periods) == found.group_size:
            size = found.group_size
        period = "" if metric and metric.timeless else period_at(found.place % size, size, periods)
        subject = Subject(name, period, metric, self.topic.mention, self.aside is not None)
        if found.place == found.group_size - 1:
            self.lead_start, self.aside = found.span.end, None
            self.topic.named_in_this_clause = False
        return subject

    def _metric_of(self, found: Expression, end: int) -> Metric | None:
        if found.value.unit in (TIMES, PERCENT):
            gap = _BEFORE_ITS_METRIC.match(self.folded, end)
            following = self.metric_at.get(gap.end()) if gap else None
            # 毛利率30%净利率10% has lost a comma; 30%的毛利率 has not.
            if gap and following and (found.value.unit == TIMES or "的" in gap[0]):
                return following
        if not self.topic.named_in_this_clause and not CONTINUES.fullmatch(self.lead):
            self.topic.metrics = []
        metrics = self.topic.metrics
        if not metrics or found.group_size % len(metrics):
            return None
        return metrics[found.place * len(metrics) // found.group_size]

    def _is_part_of_a_name(self, found: Expression) -> bool:
        """Whether a number with no unit is like those of 5G, R15 and (2), and not of EPS3.6."""
        start, end = found.span
        if found.span != found.group or "." in found.span.of(self.folded):
            return False
        near_a_metric = self.topic.named_in_this_clause and start - self.metric_end <= 3
        return not near_a_metric or self.folded[end : end + 1].isalpha()

    def _end_of_list(self, found: Expression) -> int:
        last = index_at(self.expressions, found.group)
        return found.span.end if last is None else self.expressions[last].span.end


def period_at(place: int, size: int, periods: list[Value]) -> str:
    """The period of one figure in a list of this size."""
    if len(periods) == size:
        period = periods[place]
    elif len(periods) == 1:
        period = periods[0]
    else:
        return ""
    first, last = str(period.value), str(period.end or "")
    if first.isdecimal() and last.isdecimal() and size > 1 and len(periods) == 1:
        paired = int(last) - int(first) + 1 == size
        return str(int(first) + place) if paired else ""
    return f"{first}/{last}" if last else first
