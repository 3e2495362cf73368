"""The figures that sentences state."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from core.forecasts.brokers import speaker_in
from core.forecasts.cover import Cover
from core.forecasts.figures import Figure, Kind, Place
from core.forecasts.kinds import OF_OTHERS, PREVIOUS, is_revised_from, turns
from core.forecasts.owners import Owners
from core.forecasts.screening import is_placed, is_wanted, signed
from core.forecasts.tidying import tidied
from core.forecasts.timing import Timing
from core.numerals.date_forms import Certainty
from core.numerals.expressions import DATE, Value, scaled
from core.numerals.reading import expressions_in, folded_text
from core.numerals.subjects import subjects_in
from core.spans import Span

_OLD_IN_LIST = re.compile(rf"[亿万元]*\s?\((?:{PREVIOUS})[为:\s]*(-?\d+(?:\.\d+)?)\s?[亿万元]*\)")
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")


class Sentences:
    """Reads a document's sentences in order, since each may lean on those before it."""

    def __init__(self, text: str, cover: Cover) -> None:
        self.text, self.cover = text, cover
        self.timing = Timing(cover, folded_text(text))
        self.company = cover.companies[
            0
        ]  # the last one in this paragraph, if the document has none
        self.kind: Kind | None = None  # of the last list of figures

    def read(self, span: Span) -> Iterator[Figure]:
        cover, timing = self.cover, self.timing
        if "\n" in self.text[max(span.start - 2, 0) : span.start]:
            self.company = cover.companies[0]
        sentence = tidied(self.text, span, cover.date)
        folded = sentence.text
        joined = folded.replace(";", ",")  # Analysts' lists of forecasts run on past semicolons.
        read = list(zip(expressions_in(joined, Certainty.LIKELY), subjects_in(joined), strict=True))
        dates = [one for one, _ in read if one.value.unit == DATE]
        owners = Owners(sentence, dates, self.text, cover, self.company)
        said = list(turns(folded, Kind.GUIDANCE if cover.announcement else Kind.FORECAST))
        author = "" if cover.research else speaker_in(span.of(self.text))
        alike = Counter((one.group, subject[:2]) for one, subject in read)
        timing.begin(folded, dates)
        for found, subject in read:
            if found.value.unit == DATE:
                timing.meet(found)
            if not (metric := subject.metric) or not subject.name:
                continue
            company, before = owners.of(metric, subject.mention), folded[: found.group.start]
            if company is None or not is_wanted(found, metric, subject.name, before):
                continue
            self.company = cover.companies[0] or company
            turn = said[bisect_right(said, found.span.start, key=lambda one: one.start) - 1]
            # Companies guide for one year; it is analysts who list three.
            own = turn.doubtful and found.group_size > 1 and not cover.announcement
            kind = Kind.FORECAST if own else turn.kind
            old = is_revised_from(folded, *found.group) and not subject.compared
            if turn.replaced or (old and kind in OF_OTHERS):
                continue
            kind = Kind.PREVIOUS if old else kind
            if found.group_size > 1 and kind is not Kind.PREVIOUS:
                kind = self.kind = kind or (None if dates else self.kind)
            if alike[found.group, subject[:2]] > 1:  # three figures cannot share one year
                subject = subject._replace(period="")
            period, kind = timing.of(found, subject, kind)
            if not is_placed(found, subject, period, kind, cover.date):
                continue
            if kind is Kind.ACTUAL and cover.research and not folded.endswith(("。", ";", "!")):
                continue  # a heading, which may be that of an earlier report
            name = subject.name
            if name == f"{metric.name}增速" and period.isdecimal():
                name = f"{metric.name}同比"
            place = Place(sentence.in_document(found.span), span)
            value = signed(found.value, before, moves=name != metric.name)
            yield (figure := Figure(place, name, period, value, kind, company, author))
            if found.group_size > 1:
                yield from self._old_in_list(figure)

    def _old_in_list(self, figure: Figure) -> Iterator[Figure]:
        """The 1.1 of 1.2(前值1.1)/1.5(前值1.4)亿元, which tidying took out."""
        folded = folded_text(self.text)
        number = _NUMBER.search(folded, *figure.place.figure)
        old = number and _OLD_IN_LIST.match(folded, number.end())
        if number and old and (written := Decimal(number[0].replace(",", ""))):
            amount = scaled(Decimal(old[1]) * Decimal(figure.value.value) / written)
            place = figure.place._replace(figure=Span(*old.span(1)))
            value = Value(amount, None, figure.value.unit)
            yield replace(figure, place=place, value=value, kind=Kind.PREVIOUS)
