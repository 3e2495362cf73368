"""The figures as they stand after people's work: on the figures, and on the numerals in review."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from core.documents import Document, Passage
from core.forecasts.cover import read_cover
from core.forecasts.figures import Figure, Kind, Place, Standing
from core.forecasts.periods import months_since, plain_period
from core.forecasts.reading import read_figures
from core.labels import Numeral, Status, Task
from core.numerals.expressions import Value
from core.numerals.subjects import metric_and_period
from core.numerals.values import numeral_value

WHOLE_DOCUMENT = -1
OF_A_DOCUMENT = ("company", "author", "date")

_OWN_WORD = (Status.CORRECTED, Status.ADDED, Status.IMPORTED)
_NO_FIGURE = ("date", "time", "Product Number", "Ranking")


class Ruling(NamedTuple):
    standing: Standing
    changes: Mapping[str, str]  # corrected fields, as `fields_of` spells them
    author: str | None = None


Rulings = Mapping[int, Ruling]  # by a figure's start, or WHOLE_DOCUMENT


def fields_of(figure: Figure) -> dict[str, str]:
    """What can be corrected, as text."""
    value, end = (
        format(one, "f") if isinstance(one, Decimal) else one or ""
        for one in (figure.value.value, figure.value.end)
    )
    named = {
        name: str(getattr(figure, name)) for name in (*OF_A_DOCUMENT, "metric", "period", "kind")
    }
    return named | {"value": value, "value_end": end, "unit": figure.value.unit}


def _changed(figure: Figure, changes: Mapping[str, str]) -> Figure:
    if not changes:
        return figure
    now = fields_of(figure) | dict(changes)
    number = Decimal if isinstance(figure.value.value, Decimal) else str
    end = number(now["value_end"]) if now["value_end"] else None
    return replace(
        figure,
        company=now["company"],
        ticker=figure.ticker if now["company"] == figure.company else "",
        author=now["author"],
        date=now["date"],
        metric=now["metric"],
        period=now["period"],
        kind=Kind(now["kind"]),
        value=Value(number(now["value"]), end, now["unit"]),
    )


def passage_at(document: Document, offset: int) -> Passage:
    at = bisect_right(document.passages, offset, key=lambda one: one.span.start)
    return document.passages[max(at - 1, 0)]


def _reviewed(figure: Figure, passage: Passage) -> Figure:
    """A correction overrules the wording. Accepting a model's guess that differs does not."""
    labelling = passage.labelling(Task.NUMERALS)
    if figure.place.heading or isinstance(figure.value.value, str):
        return figure
    own = [one for one in labelling.numerals if one.span.overlaps(figure.place.figure)]
    if not own:  # It was removed, if its neighbours were kept.
        removed = Numeral.kind in labelling.covers and labelling.numerals
        return replace(figure, standing=Standing.DISMISSED) if removed else figure
    numeral = next((one for one in own if one.status in _OWN_WORD), own[0])
    agrees = numeral.claim == (figure.kind is Kind.FORECAST) or figure.kind is Kind.PREVIOUS
    if numeral.status not in _OWN_WORD:
        seen = agrees and numeral.status is Status.ACCEPTED
        return replace(figure, standing=Standing.ACCEPTED) if seen else figure
    if numeral.category in _NO_FIGURE:
        return replace(figure, standing=Standing.DISMISSED)
    if agrees:
        return replace(figure, standing=Standing.ACCEPTED)
    if numeral.claim:
        return replace(figure, kind=Kind.FORECAST, standing=Standing.CORRECTED)
    # It is not the author's. Of a period that has ended, that leaves an actual.
    if (months_since(figure.period, figure.date) or 0) > 0:
        return replace(figure, kind=Kind.ACTUAL, standing=Standing.CORRECTED)
    return replace(figure, standing=Standing.DISMISSED)


def _claimed(document: Document, found: list[Figure], currency: str | None) -> Iterator[Figure]:
    """Claims that a reviewer marked, on figures that the rules passed over."""
    taken = [place.figure for one in found for place in (one.place, *one.repeats)]
    for passage in document.passages:
        for one in passage.labelling(Task.NUMERALS).numerals:
            marked = one.claim and one.status in (Status.CORRECTED, Status.ADDED)
            if not marked or any(map(one.span.overlaps, taken)):
                continue
            sentence, own = passage.span.of(document.text), one.span.shifted(-passage.span.start)
            metric, period = metric_and_period(sentence, own)
            value = numeral_value(document.text, one.span, category=one.category, currency=currency)
            if metric and value and isinstance(value.value, Decimal):
                cover = read_cover(document)
                place, period = Place(one.span, passage.span), plain_period(period)
                figure = Figure(place, metric, period, value, Kind.FORECAST, cover.companies[0])
                yield replace(
                    figure,
                    author=cover.author,
                    date=cover.date,
                    ticker=cover.ticker,
                    standing=Standing.CORRECTED,
                )


def standing_figures(document: Document, rulings: Rulings, currency: str | None) -> list[Figure]:
    """In the order of the text, the dismissed ones included."""
    read = read_figures(document, currency)
    found = [_reviewed(one, passage_at(document, one.start)) for one in read]
    found += _claimed(document, found, currency)
    shared = rulings[WHOLE_DOCUMENT].changes if WHOLE_DOCUMENT in rulings else {}
    standing = []
    for one in sorted(found, key=lambda one: one.start):
        ruled = _changed(one, shared)
        if (own := rulings.get(one.start)) and own.standing is not Standing.UNCHECKED:
            ruled = replace(_changed(ruled, own.changes), standing=own.standing)
        standing.append(ruled)
    return standing
