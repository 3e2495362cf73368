"""Check what a person typed in the place of a figure."""

import re
from collections.abc import Callable, Mapping

from core.folding import fold
from core.forecasts.figures import Figure, Kind
from core.forecasts.periods import column_named
from core.forecasts.standing import fields_of
from core.formats.columns import iso_date
from core.messages import FinSieveError
from core.numerals.finder import find_numerals
from core.numerals.metrics import metric_named
from core.numerals.values import numeral_value

_PERIOD = r"\d{4}(?:-(?:Q[1-4]|H[12]|0[1-9]|1[0-2]))?"
_AMOUNT = re.compile(r"-?\d{1,20}(?:,\d{3})*(?:\.\d{1,20})?\s?[十百千]?[万亿]{0,2}")


def _amount(typed: str) -> str:
    numerals = find_numerals(typed) if _AMOUNT.fullmatch(fold(typed)) else []
    value = numeral_value(typed, numerals[0], category="money") if len(numerals) == 1 else None
    if not value:
        raise FinSieveError("“{value}” is not a number. Write it as in 1250 or 1.2亿.", value=typed)
    return format(value.value, "f")


def _period(typed: str) -> str:
    if re.fullmatch(rf"{_PERIOD}(?:/{_PERIOD})?", typed.upper()):
        return typed.upper()
    if column := column_named(fold(typed)):
        return column.period
    raise FinSieveError(
        "“{value}” is not a period. Write it as in 2026, 2026-H1 or 2026-Q3.", value=typed
    )


def _date(typed: str) -> str:
    if not (date := iso_date(typed)):
        raise FinSieveError("“{value}” is not a date. Write it as in 2026-03-12.", value=typed)
    return date


def _metric(typed: str) -> str:
    known = metric_named(fold(typed))
    return known.name if known else typed


def changes_in(figure: Figure, typed: Mapping[str, str]) -> dict[str, str]:
    """The fields that differ from the figure's, spelled as they are stored."""
    before = fields_of(figure)
    changes = {name: text.strip() for name, text in typed.items() if text.strip() != before[name]}
    if "" in (changes.get("value"), changes.get("metric")):
        raise FinSieveError("A figure needs a metric and a value. To remove it, dismiss it.")
    spellers: dict[str, Callable[[str], str]] = {
        "period": _period,
        "date": _date,
        "metric": _metric,
        "kind": lambda one: Kind(one).value,
    }
    if not isinstance(figure.value.value, str):
        spellers |= {"value": _amount, "value_end": _amount}
    spelled = {name: text and spellers.get(name, str)(text) for name, text in changes.items()}
    return {name: text for name, text in spelled.items() if text != before[name]}
