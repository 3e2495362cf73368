"""The value of an argument, and whether two values are one figure."""

import re
from decimal import Decimal

from core.numerals.currency import currency_of_yuan
from core.numerals.reading import folded_text
from core.numerals.units import YUAN, is_money
from core.numerals.values import Value, argument_value
from core.schema import ValueKind
from core.spans import Span

_MARGIN = 48  # a label or a unit may stand outside its figure's span
_TABLE_REACH = 20_000
_ROUNDING = Decimal("0.006")
_UNIT_LINE = re.compile(r"单位:(.+)\n\Z")
_UNITS = {ValueKind.MONEY: r"[^,、 ]*元(?!/)", ValueKind.SHARES: r"[^,、 /]*(?<!/)股"}


def _heading(folded: str, span: Span, kind: ValueKind) -> str | None:
    """The heading of a table's cell, with the unit that a line above the table gives it."""
    start = folded.rfind("\n", 0, span.start) + 1
    column = folded.count("\t", start, span.start)
    if not column or folded[span.end : span.end + 1] not in "\t\r\n":
        return None
    above = folded[max(start - _TABLE_REACH, 0) : start].split("\n")[:-1]
    cells: list[str] = []
    while above and "\t" in above[-1]:
        cells = above.pop().split("\t")
    if column >= len(cells):
        return None
    heading = cells[column].strip()
    stated = _UNIT_LINE.search(f"{above[-1]}\n") if above and "(" not in heading else None
    unit = re.search(_UNITS[kind], stated[1]) if stated and kind in _UNITS else None
    return f"({unit[0].strip()}):" if unit else f"{heading}:"


def value_at(text: str, span: Span, kind: ValueKind, currency: str | None) -> Value | None:
    """Only the words near the span are read: a whole report would take seconds."""
    if kind is ValueKind.TEXT:
        return None
    if "\t" in text and (heading := _heading(folded_text(text), span, kind)):
        near, own = heading + span.of(text), span.shifted(len(heading) - span.start)
    else:
        start = max(span.start - _MARGIN, 0)
        near, own = text[start : span.end + _MARGIN], span.shifted(-start)
    value = argument_value(near, own, kind.value, currency=currency or YUAN)
    if value and value.unit == YUAN and not currency:
        return argument_value(near, own, kind.value, currency=currency_of_yuan(text))
    return value


def same_figure(one: Value, other: Value) -> bool:
    """6亿元 is 59,980万元 rounded, and 3月10日 may be 2025年3月10日."""
    if isinstance(one.value, str) or isinstance(other.value, str):
        short, long = sorted((str(one.value).lstrip("-"), str(other.value).lstrip("-")), key=len)
        return long.startswith(short) or long[5:].startswith(short)
    if one.unit != other.unit and is_money(one.unit) and YUAN not in (one.unit, other.unit):
        return False
    # Of two figures given to as many places, neither is the other one rounded.
    places = {figure.normalize().as_tuple().exponent for figure in (one.value, other.value)}
    return abs(one.value - other.value) <= _ROUNDING * abs(one.value) * (len(places) - 1)
