"""Read a whole text once, so that asking about each of its numerals is a look-up."""

from functools import lru_cache

from core.folding import fold
from core.numerals.amounts import read_amounts
from core.numerals.clock import read_times
from core.numerals.date_forms import Certainty
from core.numerals.dates import read_dates
from core.numerals.expressions import Expression
from core.numerals.finder import find_numerals
from core.spans import Span


@lru_cache(maxsize=16)
def folded_text(text: str) -> str:
    return fold(text)


@lru_cache(maxsize=16)
def _numerals_in(text: str) -> tuple[Span, ...]:
    return tuple(find_numerals(text))


@lru_cache(maxsize=32)
def expressions_in(text: str, dates: Certainty) -> tuple[Expression, ...]:
    """Every expression in order, taking as dates the forms that are at least this certain."""
    folded = folded_text(text)
    found: list[Expression] = []
    claimed = bytearray(len(text))
    for expression in (*read_dates(folded, dates), *read_times(folded)):
        start, end = expression.span
        if not any(claimed[start:end]):
            claimed[start:end] = b"\1" * (end - start)
            found.append(expression)
    others = (numeral for numeral in _numerals_in(text) if not claimed[numeral.end - 1])
    found.extend(read_amounts(folded, others))
    return tuple(sorted(found, key=lambda expression: expression.span))


def is_within(text: str, span: Span) -> bool:
    return 0 <= span.start < span.end <= len(text)
