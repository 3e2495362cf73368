"""The value and unit of a numeral, or of an event's argument."""

import re
from bisect import bisect_right
from decimal import Decimal

from core.numerals import chinese
from core.numerals.amounts import read_amounts
from core.numerals.currency import currency_of_yuan
from core.numerals.date_forms import Certainty
from core.numerals.expressions import DATE, Expression, Value, index_at, scaled
from core.numerals.finder import DIGIT_RUN
from core.numerals.reading import expressions_in, folded_text, is_within
from core.numerals.units import PERCENT, POINTS, SHARES, YUAN, is_money
from core.spans import Span

__all__ = ["Value", "argument_value", "numeral_value"]

_LABELS = ("Product Number", "None")
_DATES_BY_CATEGORY = {None: Certainty.LIKELY, "date": Certainty.POSSIBLE, "time": Certainty.LIKELY}

_DIGITS = re.compile(DIGIT_RUN)
_CHINESE_NUMBER = re.compile(chinese.NUMBER)
_CLAUSE_BREAK = re.compile(r"[。；;]|[,，](?=[^\d\s])")
_LONGEST_CLAUSE = 200
_FLOOR = re.compile(r"不[低少]于|至少|下限")
_CEILING = re.compile(r"不超|不[高多]于|至多|上限")
_TELEPHONE = re.compile(r"(?:电话|传真|手机|分机|专线|热线|tel|fax)(?:号码?)?\s?:[-+()#\d ]*\Z")
_LONGEST_TELEPHONE = 28
_PROPORTION_WORDS = {"全部": 100, "全资": 100, "一半": 50, "半数": 50}


def numeral_value(
    text: str, span: Span, *, category: str | None = None, currency: str | None = None
) -> Value | None:
    """The value of the whole expression that the numeral belongs to.

    `category` is the numeral's FinNum category and `currency` the workspace's ISO code.
    """
    if not is_within(text, span):
        return None
    folded = folded_text(text)
    if _TELEPHONE.search(folded, max(0, span.start - _LONGEST_TELEPHONE), span.start):
        return None
    if category in _LABELS and (digits := _DIGITS.search(folded, *span)):
        return Value(scaled(Decimal(digits[0].replace(",", ""))))
    expressions, own = _in_clause(text, span, _DATES_BY_CATEGORY.get(category, Certainty.SURE))
    index = index_at(expressions, own)
    value = _unfound_number(folded, span) if index is None else expressions[index].value
    return value and _in_currency(value, text, currency, money=category in ("money", "price"))


def argument_value(
    text: str, span: Span, kind: str, *, currency: str | None = None
) -> Value | None:
    """The value of an argument whose kind is money, shares, proportion or date."""
    if not is_within(text, span):
        return None
    folded = folded_text(text)
    word = span.of(folded)
    values = _values_touching(text, span, Certainty.POSSIBLE if kind == DATE else Certainty.SURE)
    if not values and (unfound := _unfound_number(folded, span)):
        values = [unfound]
    # A figure that carries the unit asked for comes before a bare one: 2号楼的500万元.
    fitting = [value for value in values if _measures(value.unit, kind)]
    if not fitting and kind in ("money", "shares"):
        fitting = [value for value in values if not value.unit]
    if not fitting:
        whole = _PROPORTION_WORDS.get(word.removesuffix("股权").removesuffix("股份"))
        return Value(Decimal(whole), unit=PERCENT) if whole and kind == "proportion" else None
    value = fitting[0]
    if len(fitting) == 2 and _FLOOR.search(word) and _CEILING.search(word):
        value = _between(*fitting)
    if kind == "shares":
        return Value(value.value, value.end, value.unit or SHARES)
    return _in_currency(value, text, currency, money=kind == "money")


def _in_clause(text: str, span: Span, dates: Certainty) -> tuple[tuple[Expression, ...], Span]:
    """The expressions of the span's own clause, and the span within that clause.

    Reading is most of an export's time, and no expression reaches past a clause.
    """
    breaks = _CLAUSE_BREAK.finditer(text, max(span.start - _LONGEST_CLAUSE, 0), span.start + 1)
    start = max((found.end() for found in breaks if found.end() <= span.start), default=0)
    after = _CLAUSE_BREAK.search(text, span.end)
    return expressions_in(text[start : after and after.end()], dates), span.shifted(-start)


def _values_touching(text: str, span: Span, dates: Certainty) -> list[Value]:
    expressions, span = _in_clause(text, span, dates)
    index = bisect_right(expressions, span.start, key=lambda found: found.span.end)
    values = []
    while index < len(expressions) and expressions[index].span.start < span.end:
        values.append(expressions[index].value)
        index += 1
    return values


def _unfound_number(folded: str, span: Span) -> Value | None:
    """A Chinese numeral that the finder passes over (the 一 of 一个) but the caller points at."""
    if not _CHINESE_NUMBER.fullmatch(folded, *span) or span.of(folded)[0] in "百千万亿":
        return None
    if folded.endswith(("数", "几"), 0, span.start) or folded.startswith("几", span.end):
        return None
    return next((found.value for found in read_amounts(folded, [span])), None)


def _measures(unit: str, kind: str) -> bool:
    if kind == "money":
        return is_money(unit)
    units = {"shares": (SHARES, "张", "手", "份"), "proportion": (PERCENT, POINTS), DATE: (DATE,)}
    return unit in units.get(kind, ())


def _between(first: Value, second: Value) -> Value:
    units = {first.unit, second.unit}
    if len(units) == 2:
        units.discard(YUAN)
    if len(units) == 1 and isinstance(first.value, Decimal) and isinstance(second.value, Decimal):
        return Value(min(first.value, second.value), max(first.value, second.value), units.pop())
    return first


def _in_currency(value: Value, text: str, currency: str | None, *, money: bool) -> Value:
    if value.unit == YUAN:
        return Value(value.value, value.end, currency or currency_of_yuan(text))
    if money and currency and not value.unit:
        return Value(value.value, value.end, currency)
    return value
