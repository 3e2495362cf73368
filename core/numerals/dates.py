"""Assemble the pieces of dates in a text into dates, ranges and lists."""

import re
from calendar import monthrange
from collections.abc import Iterator
from typing import NamedTuple

from core.numerals.chinese import spelled_number
from core.numerals.date_forms import Certainty, Form, forms_for
from core.numerals.expressions import DATE, Expression, Value
from core.numerals.units import LIST_MARK, RANGE_MARK
from core.spans import Span

_ROC_EPOCH = 1911
_LEAP_YEAR = 2000
_ORDINALS = {"首": "1", "上": "1", "下": "2"}

_SAME_DATE_GAP = re.compile(r"\s{0,4}(?:[年的]\s?)?")
_LOOSELY = r"(?:[年月]?[初中底末]|起|[上中下]旬|[上下]午)?(?:\d{1,2}(?:时|:\d\d))?"
_RANGE_GAP = re.compile(rf"{_LOOSELY}\s{{0,4}}{RANGE_MARK}\s{{0,4}}")
_LIST_GAP = re.compile(rf"{_LOOSELY}\s{{0,4}}{LIST_MARK}\s{{0,4}}|(?<=[\daef年度])[ \t]{{1,4}}")
_FISCAL_YEAR = re.compile(r"20\d\d/\d\d\s?财年")
# After 2019/ or 2019-, two digits are a year whatever follows them.
_NEXT_YEAR = re.compile(
    r"[/~-](?P<year>\d\d)(?![\d.%])(?:\s?[财学]?年度?|[aef](?![a-z])|(?=/\d\d))"
)


class _Moment(NamedTuple):
    span: Span
    year: int | None = None
    month: int | None = None
    day: int | None = None
    part: str = ""
    # From the start of the year up to this month or quarter.
    cumulative: bool = False

    def __str__(self) -> str:
        month, day = (f"{number:02}" if number else "" for number in (self.month, self.day))
        year = str(self.year or "-")
        return f"{year}-{self.part or month}-{day}".rstrip("-")

    @property
    def within_year(self) -> tuple[str, int, int]:
        return self.part, self.month or 0, self.day or 0


def read_dates(folded: str, at_least: Certainty) -> Iterator[Expression]:
    if not (forms := forms_for(folded, at_least)):
        return
    listed: list[tuple[_Moment, _Moment | None]] = []
    for moment in _moments(folded, forms):
        if listed:
            first, last = listed[-1]
            gap = (last or first).span.end, moment.span.start
            one_fiscal_year = (
                _FISCAL_YEAR.fullmatch(folded, first.span.start, moment.span.end)
                and len(listed) == 1
            )
            if last is None and (one_fiscal_year or _RANGE_GAP.fullmatch(folded, *gap)):
                listed[-1] = _completed(first, moment)
                continue
            if _LIST_GAP.fullmatch(folded, *gap):
                earlier, moment = _completed(last or first, moment)
                listed[-1] = (first, earlier) if last else (earlier, None)
            else:
                yield from _expressions(listed)
                listed = []
        listed.append((moment, None))
    if listed:
        yield from _expressions(listed)


def _expressions(listed: list[tuple[_Moment, _Moment | None]]) -> Iterator[Expression]:
    spans = [Span(first.span.start, (last or first).span.end) for first, last in listed]
    for place, (first, last) in enumerate(listed):
        if first.cumulative and last is None:
            opening = first._replace(part="Q1") if first.part else first._replace(month=1)
            first, last = opening, first
        value = Value(str(first), str(last) if last else None, DATE)
        group = Span(spans[0].start, spans[-1].end)
        yield Expression(spans[place], value, group, place, len(listed))


def _completed(first: _Moment, second: _Moment) -> tuple[_Moment, _Moment]:
    """Two neighbouring dates, each with the year or month that was written only in the other."""
    if second.day and not second.month and first.day and first.day < second.day:
        second = second._replace(month=first.month)
    same_kind = bool(first.month and second.month) or "" != first.part[:1] == second.part[:1]
    # Out of order, the two straddle a new year, and which year is whose would be a guess.
    if same_kind and first.within_year <= second.within_year:
        second = second._replace(year=second.year or first.year)
        if first.part:  # 1Q~3Q18
            first = first._replace(year=first.year or second.year)
    return first, second


def _moments(folded: str, forms: list[Form]) -> list[_Moment]:
    moments: list[_Moment] = []
    for piece in _pieces(folded, forms):
        last = moments[-1] if moments else None
        if (
            last
            and not any(last.within_year)
            and not piece.year
            and (piece.month or piece.part)
            and _SAME_DATE_GAP.fullmatch(folded, last.span.end, piece.span.start)
        ):
            span = Span(last.span.start, piece.span.end)
            moments[-1] = piece._replace(span=span, year=last.year)
        else:
            moments.append(piece)
    return moments


def _pieces(folded: str, forms: list[Form]) -> list[_Moment]:
    pieces: list[_Moment] = []
    claimed = bytearray(len(folded))

    def claim(match: re.Match[str], span: Span) -> _Moment | None:
        piece = None if any(claimed[span.start : span.end]) else _piece(match, span)
        if piece:
            pieces.append(piece)
            claimed[span.start : span.end] = b"\1" * (span.end - span.start)
        return piece

    for form in forms:
        for match in form.pattern.finditer(folded):
            piece = claim(match, Span(*match.span()))
            while piece and piece.year and not any(piece.within_year):
                later = _NEXT_YEAR.match(folded, piece.span.end)
                piece = later and claim(later, Span(later.start("year"), later.end()))
    return sorted(pieces, key=lambda piece: piece.span)


def _piece(match: re.Match[str], span: Span) -> _Moment | None:
    fields = {
        name: int(spelled_number(_ORDINALS.get(word, word)) or 0)
        for name, word in match.groupdict().items()
        if word and name != "mark"
    }
    year = fields.get("year")
    if "roc" in fields:
        year = fields["roc"] + _ROC_EPOCH
    elif year is not None and year < 100:
        year += 2000 if year < 70 else 1900
    month, day = fields.get("month", fields.get("months")), fields.get("day")
    if month is not None and not 1 <= month <= 12:
        return None
    if day is not None and not 1 <= day <= monthrange(year or _LEAP_YEAR, month or 1)[1]:
        return None
    quarter, half = fields.get("quarter", fields.get("quarters")), fields.get("half")
    part = f"Q{quarter}" if quarter else f"H{half}" if half else ""
    return _Moment(span, year, month, day, part, "months" in fields or "quarters" in fields)
