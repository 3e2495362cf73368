"""Read every figure that a document states, each once."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from core.boilerplate import disclaimers_start
from core.documents import Document
from core.forecasts.brokers import speaker_in
from core.forecasts.cells import lines_of
from core.forecasts.cover import Cover, read_cover
from core.forecasts.figures import Figure
from core.forecasts.ratings import ratings_in, target_prices_in
from core.forecasts.repeats import distinct
from core.forecasts.sentences import Sentences
from core.forecasts.sideways import sideways_tables
from core.forecasts.table_figures import table_figures
from core.forecasts.tables import Table, tables_in
from core.forecasts.timing import ANNOUNCES
from core.numerals.currency import currency_of_yuan
from core.numerals.metrics import mentions, metric_named
from core.numerals.reading import folded_text
from core.numerals.units import PERCENT, TIMES, YUAN
from core.passages import split_passages
from core.spans import Span
from core.wrapping import starts_item

_RATED = re.compile(r"评[级等]")
# A line that stops in mid-sentence, and is no field of a form.
_BROKEN_OFF = re.compile(
    r"(?!.*:[-\d,.()/~ ]*\Z)[^\t]{20,}(?:[,、/(\d]|[为至年别]|,[^\t。!?;:]*)\Z"
)
_COLUMNS = re.compile(r"\S {4,}\S")  # of a table that was typed with spaces
_LONGEST_SENTENCE = 2000
_MARKETS = {"TW": "TWD", "TT": "TWD", "SH": "CNY", "SZ": "CNY", "BJ": "CNY", "CH": "CNY"}


def may_state_figures(text: str) -> bool:
    folded = folded_text(text)
    return bool(next(mentions(folded), None) or _RATED.search(folded))


def period_tables(folded: str) -> list[Table]:
    lines = list(lines_of(folded)) if "\n" in folded else []
    found = (*tables_in(folded, lines), *sideways_tables(folded, lines))
    return sorted(found, key=lambda one: one.heading)


def read_figures(document: Document, currency: str | None = None) -> tuple[Figure, ...]:
    """In the order of the text. `currency` is that of a bare 元, where the workspace has one."""
    if not may_state_figures(document.text):
        return ()
    return _read(document.text, read_cover(document), currency)


@lru_cache(maxsize=256)
def _read(text: str, cover: Cover, currency: str | None) -> tuple[Figure, ...]:
    folded, end = folded_text(text), disclaimers_start(text)
    tables = period_tables(folded)
    rows = {row.line.start for table in tables for row in table.rows}
    reader = Sentences(text, cover)
    in_prose = [
        figure
        for span in _sentences(text, end, rows)
        if next(mentions(span.of(folded)), None) or ANNOUNCES.search(folded, *span)
        for figure in reader.read(span)
    ]
    ratings = list(ratings_in(text, end)) if cover.research or _RATED.search(folded) else []
    # One that is not in a sentence may be in the title of an earlier report.
    ratings.sort(key=lambda one: not one.place.sentence.of(text).endswith("。"))
    if not cover.research:
        ratings = [
            _quoted(one, text, in_prose)
            for one in ratings
            if _RATED.search(folded, *one.place.sentence)
        ]
    in_tables = (figure for table in tables for figure in table_figures(table, cover.date))
    yuan = currency or _currency(text, cover)
    found = (*in_prose, *target_prices_in(text, end), *ratings, *in_tables)
    kept = distinct([_completed(one, cover, yuan) for one in found])
    return tuple(sorted(kept, key=lambda one: one.start))


def _sentences(text: str, end: int, rows: set[int]) -> Iterator[Span]:
    """A sentence that a page's layout broke is put together again."""
    folded = folded_text(text)
    held: Span | None = None
    for span in split_passages(text[:end]):
        words = span.of(text)
        if span.start in rows or len(words) > _LONGEST_SENTENCE or _COLUMNS.search(words):
            continue
        near = held and span.start - held.end <= 2 and span.end - held.start < _LONGEST_SENTENCE
        if (
            held
            and near
            and "\t" not in words
            and not starts_item(words)
            and _BROKEN_OFF.match(folded, *held)
        ):
            held = Span(held.start, span.end)
            continue
        if held:
            yield held
        held = span
    if held:
        yield held


def _quoted(rating: Figure, text: str, others: list[Figure]) -> Figure:
    """In news, a rating has the company and the broker of its own sentence."""
    sentence = rating.place.sentence
    company = next((one.company for one in others if sentence.contains(one.place.figure)), "")
    return replace(rating, company=company, author=speaker_in(sentence.of(text)))


def _currency(text: str, cover: Cover) -> str:
    said = currency_of_yuan(text)
    if said != YUAN:
        return said
    taiwanese = re.fullmatch(r"[1-9]\d{3}", cover.ticker) or cover.author.endswith("投顧")
    named = set(re.findall(r"nt\$|台币|人民币", folded_text(text)))
    return (
        "TWD"
        if taiwanese or (named and "人民币" not in named)
        else _MARKETS.get(cover.ticker.removesuffix("O")[-2:], YUAN)
    )


def _completed(figure: Figure, cover: Cover, yuan: str) -> Figure:
    unit, metric = figure.value.unit, metric_named(figure.metric.lower())
    if metric and not unit and not (figure.place.heading and metric.measure == "money"):
        unit = {"money": YUAN, "percent": PERCENT, "multiple": TIMES}.get(metric.measure, "")
    company = figure.company or cover.companies[0]
    return replace(
        figure,
        value=replace(figure.value, unit=yuan if unit == YUAN else unit),
        company=company,
        ticker=cover.ticker if company == cover.companies[0] else "",
        author=figure.author or cover.author,
        date=cover.date,
    )
