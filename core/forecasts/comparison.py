"""Several reports' figures on one metric, as a grid of sources by periods."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from core.forecasts.figures import Figure, Kind, Standing, agree
from core.forecasts.periods import months_since
from core.numerals.expressions import Value, scaled

_SCALES = ((8, "亿"), (4, "万"))


class Stated(NamedTuple):
    report: int
    source: str  # the file, which stands in for an author
    figure: Figure

    @property
    def author(self) -> str:
        return self.figure.author or self.source


class Line(NamedTuple):
    """One report's figures of one kind. Actuals belong to no report, and share a line."""

    author: str
    date: str
    kind: Kind
    cells: dict[str, list[Stated]]  # by period


def is_yearly(period: str) -> bool:
    return not period or period.isdecimal()


def periods_of(lines: Iterable[Line]) -> list[str]:
    periods = {period for line in lines for period in line.cells}
    return sorted(periods, key=lambda one: (-(months_since(one, "0000-00") or 0), one))


def newest_only(stated: list[Stated]) -> list[Stated]:
    """Each named author's outlook from its latest report, and every actual."""
    latest: dict[str, tuple[str, int]] = {}
    for report, _, figure in stated:
        if figure.kind is Kind.FORECAST and figure.author:
            latest[figure.author] = max(latest.get(figure.author, ("", 0)), (figure.date, report))
    return [
        one
        for one in stated
        if one.figure.kind is Kind.ACTUAL
        or latest.get(one.figure.author, ("", one.report))[1] == one.report
    ]


def compared(stated: Iterable[Stated]) -> list[Line]:
    """Actuals first, and then each kind from the newest report back."""
    actuals, lines = Line("", "", Kind.ACTUAL, {}), dict[tuple[int, str, Kind], Line]()
    for one in sorted(stated, key=lambda one: (one.figure.date, one.report), reverse=True):
        figure = one.figure
        if figure.kind is Kind.ACTUAL:
            cell = actuals.cells.setdefault(figure.period, [])
            if not any(_same(figure, other.figure) for other in cell):
                cell.append(one)
            continue
        empty = Line(one.author, figure.date, figure.kind, {})
        line = lines.setdefault((one.report, one.author, figure.kind), empty)
        line.cells.setdefault(figure.period, []).append(one)
    return [actuals] * bool(actuals.cells) + sorted(
        lines.values(), key=lambda one: list(Kind).index(one.kind)
    )


def _same(one: Figure, other: Figure) -> bool:
    dismissed = Standing.DISMISSED in (one.standing, other.standing)
    return not dismissed and one.value.unit == other.value.unit and agree(one.value, other.value)


def scale_for(values: Iterable[Value]) -> tuple[int, str]:
    """The power of ten, and its word, in which these read best."""
    largest = max((abs(one.value) for one in values if isinstance(one.value, Decimal)), default=0)
    return next((one for one in _SCALES if largest >= 10 ** one[0]), (0, ""))


def written(value: Value, power: int = 0) -> str:
    ends = (end for end in (value.value, value.end) if end is not None)
    return " – ".join(end if isinstance(end, str) else f"{scaled(end, -power):,f}" for end in ends)
