"""The value of an argument, and whether two values are one figure."""

import re
from decimal import Decimal

from core.numerals.currency import currency_of_yuan
from core.numerals.label_units import stated_unit
from core.numerals.reading import folded_text
from core.numerals.units import YUAN, is_money
from core.numerals.values import Value, argument_value
from core.schema import ValueKind
from core.spans import Span

_MARGIN = 48  # a label or a unit may stand outside its figure's span
_TABLE_REACH = 20_000
_ROUNDING = Decimal("0.006")
_UNIT_LINE = re.compile(r"单位:(.+)\n\Z")
_UNIT_AFTER = re.compile(r"(?<=\d)\(([^()\d]{1,8})\)")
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
    elif (after := _UNIT_AFTER.match(folded_text(text), span.end)) and stated_unit(after[1]):
        near, own = f"{after[0]}:{span.of(text)}", span.shifted(len(after[0]) + 1 - span.start)
    else:
        start = max(span.start - _MARGIN, 0)
        near, own = text[start : span.end + _MARGIN], span.shifted(-start)
    value = argument_value(near, own, kind.value, currency=currency or YUAN)
    if value and value.unit == YUAN and not currency:
        return argument_value(near, own, kind.value, currency=currency_of_yuan(text))
    return value


def with_year(day: str, written_on: str) -> str:
    """A month or day without a year is the one that lies nearest to the document's date."""
    if not re.fullmatch(r"--\d\d(?:-\d\d)?", day):
        return day
    months_ahead = int(day[2:4]) - int(written_on[5:7])
    return f"{int(written_on[:4]) - (months_ahead > 6) + (months_ahead < -9)}{day[1:]}"


def same_figure(one: Value, other: Value) -> bool:
    """6亿元 is 59,980万元 rounded, and 3月10日 may be 2025年3月10日."""
    if isinstance(one.value, str) or isinstance(other.value, str):
        short, long = sorted((str(one.value).lstrip("-"), str(other.value).lstrip("-")), key=len)
        return long.startswith(short) or long[5:].startswith(short)
    if one.unit != other.unit and is_money(one.unit) and YUAN not in (one.unit, other.unit):
        return False
    if one.value == other.value or abs(one.value - other.value) > _ROUNDING * abs(one.value):
        return one.value == other.value
    # Of two figures given to as many places, neither is the other one rounded.
    return one.value.normalize().as_tuple().exponent != other.value.normalize().as_tuple().exponent
