"""Find the numerals of a text: digit runs, as in FinNum, and Chinese numerals that are figures."""

import re
from collections.abc import Iterator

from core.folding import fold
from core.numerals import chinese
from core.numerals.units import SCALE, UNIT
from core.spans import Span

_PLAIN_DIGITS = re.compile(r"\d+(?:\.\d+)?")
DIGIT_RUN = rf"(?<![qh])[1-9]\d{{0,2}}(?:,\d{{3}}){{1,6}}(?!\d)(?:\.\d+)?|{_PLAIN_DIGITS.pattern}"
_NUMERAL = re.compile(
    rf"(?=[\d{chinese.DIGITS}十拾百千万亿])(?:(?P<digits>{DIGIT_RUN})|{chinese.NUMBER})"
)

_LARGE_AMOUNT = re.compile(rf"\s*(?:{SCALE}|[美港]?元|股)")
_END_OF_A_FIGURE = re.compile(
    rf"\s*(?P<unit>{SCALE}?\s*(?:{UNIT}|[月号时qhaef]|年[初底末度]|月[初底末份]|财年|季度)?)"
    r"(?:/[^\W\d]{1,2})?\s*"
)
_RATE = re.compile(r"\s*(?:%|个?百分点|bp|pct|ppt)")
_SHARED_UNIT = re.compile(rf"\s*(?:{SCALE}|元)")
_NEVER_SIGNED = re.compile(r"\s?(?:[年月号]|日(?![元圆币]))|-\d")
_LATIN_WORD = re.compile(r"[a-z]\Z")
_SIGNED_WORD = re.compile(r"(?:yoy|qoq|mom|ytd|eps|roe|roa|fcf)\Z")
_QUARTER = re.compile(r"[1-4][qh]\d\d\Z")


def find_numerals(text: str) -> list[Span]:
    folded = fold(text)
    found: list[Span] = []
    for span in _unsigned_numerals(text, folded):
        signed = _has_minus_sign(folded, span, found[-1] if found else None)
        found.append(Span(span.start - 1, span.end) if signed else span)
    return found


def _unsigned_numerals(text: str, folded: str) -> Iterator[Span]:
    for match in _NUMERAL.finditer(folded):
        start, end = match.span()
        if not match["digits"]:
            if chinese.states_figure(folded, start, end):
                yield Span(start, start + len(match[0].rstrip("万亿") or match[0]))
        elif _joined_by_prose_comma(text[start:end]) and not _LARGE_AMOUNT.match(folded, end):
            yield from (Span(*run.span()) for run in _PLAIN_DIGITS.finditer(folded, start, end))
        else:
            yield Span(start, end)


def _joined_by_prose_comma(written: str) -> bool:
    # Folding makes the comma of Chinese prose look like a thousands separator.
    return "，" in written and written[0].isascii()


def _has_minus_sign(folded: str, span: Span, previous: Span | None) -> bool:
    hyphen = span.start - 1
    if hyphen < 0 or folded[hyphen] != "-" or not folded[span.start].isdecimal():
        return False
    if _NEVER_SIGNED.match(folded, span.end):
        return False
    if folded.endswith("-", 0, hyphen):
        # Two hyphens are a dash, except in a range of negatives: -5%--3%.
        return previous is not None and folded[previous.start] == "-" and hyphen - previous.end < 6
    is_rate = bool(_RATE.match(folded, span.end))
    near = previous is not None and hyphen - previous.end <= 12
    if previous and near and (between := _END_OF_A_FIGURE.fullmatch(folded, previous.end, hyphen)):
        if folded[hyphen - 1].isspace():
            return not _SHARED_UNIT.match(folded, span.end)  # Otherwise cells of a table row.
        if between["unit"]:
            return is_rate and not _RATE.match(folded, previous.end)  # 5亿元-3%, 12月-3%
        return is_rate and bool(_QUARTER.search(folded, max(0, hyphen - 4), hyphen))
    if _LATIN_WORD.search(folded, max(0, hyphen - 1), hyphen):
        measured = is_rate or _LARGE_AMOUNT.match(folded, span.end)
        return bool(measured or _SIGNED_WORD.search(folded, max(0, hyphen - 3), hyphen))
    return True
