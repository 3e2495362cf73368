"""An expression is one or more numerals with their units, read as one value."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal
from typing import NamedTuple

from core.spans import Span

DATE = "date"
TIME = "time"

_EXACT = Context(prec=MAX_PREC)


@dataclass(frozen=True)
class Value:
    """A number or an ISO-like date. `end` is a range's other end; an unknown unit is empty."""

    value: Decimal | str
    end: Decimal | str | None = None
    unit: str = ""


class Expression(NamedTuple):
    span: Span
    value: Value
    # From the first numeral to the last of the range or list that this is part of.
    group: Span
    place: int = 0
    group_size: int = 1


def index_at(expressions: Sequence[Expression], span: Span) -> int | None:
    """The index of the expression that holds the span's last character.

    Not its first, which in a FinNum file may be the hyphen before the numeral.
    """
    index = bisect_right(expressions, span.end - 1, key=lambda found: found.span.start) - 1
    return index if index >= 0 and expressions[index].span.overlaps(span) else None


def scaled(number: Decimal, power: int = 0) -> Decimal:
    """The number times a power of ten, exactly, with no exponent and no trailing zeros."""
    digits = format(number.scaleb(power, _EXACT) if power else number, "f")
    return Decimal(digits.rstrip("0").rstrip(".") if "." in digits else digits) or Decimal(0)
