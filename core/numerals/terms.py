"""Read one numeral with the scale and unit written beside it."""

import re
from decimal import Decimal
from typing import NamedTuple

from core.numerals.chinese import DIGITS, spelled_number
from core.numerals.expressions import scaled
from core.numerals.units import (
    CURRENCIES,
    LATIN_POWERS,
    PERCENT,
    SCALE,
    UNIT,
    UNITS,
    YUAN,
    any_of,
    power_of,
)
from core.spans import Span

_CURRENCY = any_of(word for word in CURRENCIES if word not in "元圆")
_LONGEST_NUMBER = 60
_REACH = 16

_CURRENCY_NEAR = re.compile(_CURRENCY)
_CURRENCY_BEFORE = re.compile(
    rf"(?<![a-z](?=[a-z]))(?P<currency>{_CURRENCY})\s?(?:不[超低少高][过于]?|约)?\s?\Z"
)
_AFTER = re.compile(
    rf"(?:\s{{0,4}}[多余]?(?P<scale>{SCALE}))?"
    rf"(?:\s{{0,4}}[多余]?(?P<unit>{UNIT})"
    rf"(?:(?<=[元圆])(?:零?(?P<jiao>[\d{DIGITS}])角)?(?:零?(?P<fen>[\d{DIGITS}])分(?![别配红期]))?"
    rf"(?:\(?(?P<currency>{_CURRENCY})(?![\d\s]{{0,2}}\d)\)?)?"
    rf"|(?<=成)(?P<tenth>[\d{DIGITS}半])(?![\d成.%年月个]))?"
    r"(?:/(?:平方米|[股吨年月片台件瓶桶瓦w]))?)?"
)
_LATIN_SCALE = re.compile(rf"\s?({any_of(LATIN_POWERS)})")
_PARTS_OF = re.compile(r"([百千万])分之\Z")
_TWO_GUESSES = re.compile(r"(?:一[二两]|两三|二三|三[四五]|四五|五六|六七|七八|八九)[十百千]?")


class Term(NamedTuple):
    numeral: Span
    span: Span
    number: Decimal
    power: int = 0
    unit: str = ""
    # The unit's own power of ten (成, 美分), which is shared wherever the unit is.
    unit_power: int = 0
    # The other end of 三四成.
    upper: Decimal | None = None

    @property
    def amount(self) -> Decimal:
        return scaled(self.number, self.power + self.unit_power)


def read_term(folded: str, numeral: Span) -> Term | None:
    if numeral.end - numeral.start > _LONGEST_NUMBER:
        return None
    if "分之" in numeral.of(folded):
        return _fraction(folded, numeral)
    term = _bare_number(folded, numeral)
    if term is None:
        return None
    if parts := _PARTS_OF.search(folded, max(0, numeral.start - 3), numeral.start):
        span = Span(parts.start(), numeral.end)
        return term._replace(span=span, unit=PERCENT, unit_power=2 - power_of(parts[1]))
    return _with_words_before(folded, _with_words_after(folded, term))


def _fraction(folded: str, numeral: Span) -> Term | None:
    below, _, above = numeral.of(folded).partition("分之")
    denominator, numerator = spelled_number(below), spelled_number(above)
    if not denominator or numerator is None:
        return None
    return Term(numeral, numeral, as_percent(numerator, denominator), unit=PERCENT)


def as_percent(numerator: Decimal, denominator: Decimal) -> Decimal:
    return Decimal(f"{100 * numerator / denominator:.4f}")


def _bare_number(folded: str, numeral: Span) -> Term | None:
    word = numeral.of(folded)
    if word[0] == "-" or word[0].isdecimal():
        negative = folded.endswith(("为负", "至负", "到负"), 0, numeral.start) and word[0] != "-"
        return Term(numeral, numeral, Decimal("-" * negative + word.replace(",", "")))
    if _TWO_GUESSES.fullmatch(word):
        lower, upper = spelled_number(word[0] + word[2:]), spelled_number(word[1:])
        return Term(numeral, numeral, lower, upper=upper) if lower else None
    span = numeral
    if "万" in word or "亿" in word:
        # The 万 that the finder left off 一亿五千万 scales only the last part.
        span = Span(numeral.start, numeral.end + folded.startswith("万", numeral.end))
    number = spelled_number(span.of(folded))
    return None if number is None else Term(numeral, span, number)


def _with_words_after(folded: str, term: Term) -> Term:
    after = _AFTER.match(folded, term.span.end)
    if not after or not after[0]:
        return term
    unit, unit_power = UNITS.get(after["unit"], ("", 0))
    if unit == YUAN and after["currency"]:
        unit = CURRENCIES[after["currency"]]
    number = term.number
    for part, power in (("jiao", -1), ("tenth", -1), ("fen", -2)):
        if after[part]:
            number += scaled(spelled_number(after[part].replace("半", "5")) or Decimal(0), power)
    span, power = Span(term.span.start, after.end()), power_of(after["scale"] or "")
    return Term(term.numeral, span, number, power, unit, unit_power, term.upper)


def _with_words_before(folded: str, term: Term) -> Term:
    if term.unit not in ("", YUAN):
        return term
    start, end = term.span
    reach = max(0, start - _REACH)
    near = _CURRENCY_NEAR.search(folded, reach, start)  # far quicker than a look-behind
    if near and (named := _CURRENCY_BEFORE.search(folded, near.start(), start)):
        term = term._replace(span=Span(named.start(), end), unit=CURRENCIES[named["currency"]])
        if end == term.numeral.end and (scale := _LATIN_SCALE.match(folded, end)):
            return term._replace(span=Span(named.start(), scale.end()), power=power_of(scale[1]))
    return term
