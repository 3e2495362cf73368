"""The figures in a table's cells: the column gives the period, the row the metric and unit."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from core.forecasts.cells import Cell
from core.forecasts.figures import Figure, Kind, Place
from core.forecasts.kinds import CONSENSUS
from core.forecasts.periods import months_since
from core.forecasts.row_labels import RowLabel
from core.forecasts.tables import Row, Table
from core.numerals.expressions import Value, scaled
from core.numerals.label_units import LabelUnit
from core.numerals.metrics import Metric
from core.numerals.units import PERCENT, TIMES, YUAN, is_money

_OF_PARTS = re.compile(
    r"分(?:业务|部|产品|板块|项|地区|渠道)|拆分|分拆|[业务产品]{2}(?:收入|营收|预测|线)|可比|同业|子公司|敏感性|情景"
)
_NOT_OUR_OUTLOOK = re.compile(rf"(?P<consensus>{CONSENSUS})|(?P<guidance>指引|guidance)")
_TOTAL = re.compile(r"合计|总计|总(?:营|收入)|营业总|综合|整体")
_GROWTH_SECTION = re.compile(r"成长|增长|增速|同比|yoy|年增|growth|(?P<quarterly>环比|qoq|季增)")
_SHARE_SECTION = re.compile(r"百分比|占比|比重|% of")
_HAS_GROWTH = ("营收", "净利润", "归母净利润", "扣非净利润", "经调整净利润", "EPS")
_ALWAYS_SMALL = ("净息差", "不良率")
_HIGHEST_GROWTH = 1000  # per cent
_LONGEST_SECTION = 24


def _column_kinds(table: Table, date: str) -> list[Kind]:
    """A column with no A or E is an actual if others are marked, or if it has ended."""
    marked = any(one.kind for one in table.columns)
    named = _NOT_OUR_OUTLOOK.search(table.title)
    compares = re.search(r"vs|[与及和比]", table.title)
    outlook = Kind(named.lastgroup or "") if named and not compares else Kind.FORECAST
    first = min(
        (
            one.period
            for one in table.columns
            if one.kind is Kind.FORECAST and one.period.isdecimal()
        ),
        default="9",
    )
    kinds = []
    for period, kind, _ in table.columns:
        age = months_since(period, date)
        ahead = (age is not None and age <= 0 and not marked) or (
            period.isdecimal() and period >= first
        )
        kind = kind or (Kind.FORECAST if ahead else Kind.ACTUAL)
        kinds.append(outlook if kind is Kind.FORECAST else kind)
    return kinds


def _company_rows(table: Table) -> list[Row]:
    """Of a table that breaks the business down, only the totals."""
    levels = Counter(
        one.label.metric.name
        for one in table.rows
        if one.label and one.label.metric and not (one.label.growth or one.label.kind)
    )
    parts = sum(bool(re.search(r"收入|营收", one.words)) and not one.label for one in table.rows)
    statement = any(name not in ("营收", "毛利", "毛利率") for name in levels)
    if not _OF_PARTS.search(table.title) and (
        statement or (levels["毛利率"] < 2 and levels["营收"] < 2 and not parts)
    ):
        return table.rows
    starts = (at for at, one in enumerate(table.rows) if _TOTAL.search(one.section + one.words))
    rows = table.rows[next(starts, len(table.rows)) :]
    return rows[: next((at for at, one in enumerate(rows) if at and not one.label), None)]


def _aligned(row: Row, label: RowLabel, kinds: list[Kind]) -> dict[int, Cell]:
    """Cells by column. A PDF leaves no trace of an empty cell, so a short row is mostly lost."""
    cells, width = row.cells, len(kinds)
    while len(cells) > width and not cells[-1].word:
        cells = cells[:-1]
    while len(cells) > width and not cells[0].word:
        cells = cells[1:]
    ahead = [at for at, kind in enumerate(kinds) if kind is not Kind.ACTUAL]
    if label.kind and len(cells) == len(ahead):
        return dict(zip(ahead, cells, strict=True))
    if label.growth and len(cells) == width - 1:  # the first year has none to be compared with
        return dict(enumerate(cells, 1))
    return dict(enumerate(cells)) if len(cells) == width else {}


def _growth(row: Row, label: RowLabel, cells: list[Cell], title: str) -> str | None:
    """Of a row that names an amount: "" if it holds amounts, None if shares of something."""
    in_percent = label.unit == (0, PERCENT) or any("%" in cell.word for cell in cells)
    like_rates = not label.unit and all(
        one.number is None or ("." in one.word and abs(one.number) < _HIGHEST_GROWTH)
        for one in cells
    )
    section = _GROWTH_SECTION.search(row.section) if len(row.section) < _LONGEST_SECTION else None
    if section and (in_percent or like_rates):
        return "环比" if section["quarterly"] else "同比"
    return None if in_percent or _SHARE_SECTION.search(row.section + title) else ""


def _percent(metric: Metric, growth: str, written: str, cells: list[Cell]) -> LabelUnit:
    """A spreadsheet holds 25% as 0.25."""
    limit = Decimal("0.1" if metric.name in _ALWAYS_SMALL else "2" if growth else "1")
    small = all(abs(one.number or Decimal(0)) < limit and "%" not in one.word for one in cells)
    return LabelUnit(2 if small and ("%" not in written or metric.name == "毛利率") else 0, PERCENT)


def _amount(metric: Metric, own: LabelUnit | None, shared: LabelUnit | None) -> LabelUnit:
    """An amount whose scale is nowhere stated gets no unit."""
    units = [one for one in (own, shared) if one and (one.power or is_money(one.unit))]
    currency = next((one.unit for one in units if one.unit not in ("", YUAN)), YUAN)
    if not metric.per_share:
        return LabelUnit(units[0].power, currency) if units else LabelUnit(0, "")
    if own and is_money(own.unit):
        return LabelUnit(min(own.power, 0), own.unit)
    return LabelUnit(0, currency)


def table_figures(table: Table, date: str) -> Iterator[Figure]:
    kinds = _column_kinds(table, date)
    metric: Metric | None = None
    for row in _company_rows(table):
        if not (label := row.label):
            metric = None
            continue
        # Under 归母净利润, 净利润增长率 is short for the same.
        short = label.growth and metric and label.metric and label.metric.name in metric.name
        metric = metric if short else label.metric or metric
        if not metric or not metric.headline or metric.timeless:
            continue
        placed = {
            at: cell for at, cell in _aligned(row, label, kinds).items() if table.columns[at].period
        }
        cells, growth = list(placed.values()), label.growth or None
        if not growth:
            growth = _growth(row, label, cells, table.title) if metric.measure == "money" else ""
        if growth is None or (growth and metric.name not in _HAS_GROWTH):
            continue
        if growth or metric.measure == "percent":
            power, unit = _percent(metric, growth, row.words + row.section + table.title, cells)
        elif metric.measure == "multiple":
            power, unit = 0, TIMES
        else:
            power, unit = _amount(metric, label.unit, row.unit)
        for at, cell in placed.items():
            if cell.number is not None and not (label.kind and kinds[at] is Kind.ACTUAL):
                yield Figure(
                    Place(cell.span, row.line, table.heading),
                    metric.name + growth,
                    table.columns[at].period,
                    Value(scaled(cell.number, power), None, unit),
                    label.kind or kinds[at],
                )
