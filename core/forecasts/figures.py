"""A stated figure, and what a person may say of it."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from core.numerals.expressions import Value, scaled
from core.spans import Span

TARGET_PRICE = "目标价"
RATING = "评级"

_COARSEST_ROUNDING = Decimal("0.04")


class Kind(StrEnum):
    FORECAST = "forecast"  # the author's own
    PREVIOUS = "previous"  # the author's own, before this report
    GUIDANCE = "guidance"
    CONSENSUS = "consensus"
    ACTUAL = "actual"


class Standing(StrEnum):
    UNCHECKED = "unchecked"
    ACCEPTED = "accepted"
    CORRECTED = "corrected"
    DISMISSED = "dismissed"


class Place(NamedTuple):
    """Where a figure is written."""

    figure: Span
    sentence: Span  # or its table row
    heading: Span | None = None  # the header above that row


@dataclass(frozen=True, slots=True)
class Figure:
    place: Place
    metric: str
    period: str
    value: Value  # of a rating, its word
    kind: Kind
    company: str = ""
    author: str = ""
    date: str = ""
    ticker: str = ""
    repeats: tuple[Place, ...] = ()
    standing: Standing = Standing.UNCHECKED

    @property
    def start(self) -> int:
        """What names it within its document."""
        return self.place.figure.start


def agree(one: Value, other: Value) -> bool:
    """Whether two values are one, though one may be rounded: 12.4亿 and 1,235百万."""
    first, second = one.value, other.value
    if isinstance(first, str) or isinstance(second, str) or one.end or other.end:
        return (first, one.end) == (second, other.end)
    step = max(scaled(Decimal(1), int(n.normalize().as_tuple().exponent)) for n in (first, second))
    return abs(first - second) <= min(step / 2, abs(first) * _COARSEST_ROUNDING)
