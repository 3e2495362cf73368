"""Search the workspace's events and numerals, and total them for charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, Subquery, Table, case, func, select

from core.labels import Stage, Status
from core.numerals.units import is_money
from db.derived_tables import findings
from db.filters import Condition, Filter
from db.settings import load_settings
from db.tables import documents, passages
from db.workspace import Workspace

Rows = Sequence[Row[Any]]

_OPEN = findings.c.status == Status.SUGGESTED


@dataclass(frozen=True)
class Search:
    filter: Filter
    company: str = ""  # part of the name of any party, or of the document's company
    decided: bool | None = None  # True for labels alone, False for open suggestions alone
    stage: Stage | None = None  # of records; mentions are not narrowed by it

    def conditions(self) -> list[Condition]:
        narrowed = self.filter
        found = [findings.c.task == narrowed.task]
        if narrowed.by_type:
            found.append(findings.c.kind.in_(narrowed.types))
        if narrowed.by_claim:
            found.append(findings.c.claim)
        if self.company:
            found.append(findings.c.parties.icontains(self.company, autoescape=True))
        if self.decided is not None:
            found.append(~_OPEN if self.decided else _OPEN)
        if on_passages := narrowed.on_passages():
            matching = select(passages.c.id).where(*on_passages).correlate(None)
            found.append(findings.c.passage_id.in_(matching))
        return found


class Found:
    """The rows of `findings` or `records` that meet some conditions, and their totals."""

    def __init__(self, workspace: Workspace, table: Table, conditions: list[Condition]) -> None:
        self._workspace, self._table, self.conditions = workspace, table, conditions
        self._charted: list[Condition] = []  # what a row must meet too, to count in any chart
        self._summed: list[Condition] = []  # and for its amount to be added
        currency = load_settings(workspace).currency
        unit: ColumnElement[str] = table.c.unit
        self._unit = (case((table.c.bare, currency), else_=unit) if currency else unit).label(
            "unit"
        )

    def _all(self, query: Select[Any]) -> Rows:
        with self._workspace.reading() as connection:
            return connection.execute(query.where(*self.conditions)).all()

    def _grouped(self, keys: Sequence[Any], totals: Sequence[Any], *conditions: Any) -> Rows:
        query = select(*keys, func.count().label("times"), *totals)
        return self._all(query.where(*conditions, *self._charted).group_by(*keys).order_by(*keys))

    def _page(self, *order: Any, limit: int, offset: int) -> Subquery:
        own = [column for column in self._table.c if column.name != "unit"]
        page = select(*own, self._unit).where(*self.conditions).order_by(*order)
        return page.limit(limit).offset(offset).subquery()

    def count(self) -> int:
        return int(self._all(select(func.count()).select_from(self._table))[0][0])

    def by_kind(self) -> Rows:
        """Kind, times, and how many of those are open suggestions."""
        is_open = case((self._table.c.status == Status.SUGGESTED, 1), else_=0)
        return self._grouped([self._table.c.kind], [func.sum(is_open).label("open")])

    def amounts(self) -> dict[str, list[Row[Any]]]:
        """For each currency apart: kind, times and total."""
        own = self._table.c
        keys, total = [self._unit, own.kind], func.sum(own.amount).label("total")
        by_currency: dict[str, list[Row[Any]]] = {}
        for row in self._grouped(keys, [total], own.unit != "", *self._summed):
            if is_money(row.unit):
                by_currency.setdefault(row.unit, []).append(row)
        return by_currency

    def by_month(self) -> Rows:
        """Month (or year, quarter or half, if no more is known; or None), kind and times."""
        month = func.substr(self._table.c.date, 1, 7).label("month")
        return self._grouped([month, self._table.c.kind], [])


class Findings(Found):
    """The mentions or numerals that a search finds, as of the last `indexing.catch_up`."""

    def __init__(self, workspace: Workspace, search: Search) -> None:
        super().__init__(workspace, findings, search.conditions())

    def rows(self, limit: int, offset: int = 0) -> Rows:
        """The most recently imported first, each with its sentence and source."""
        newest_first = findings.c.passage_id.desc(), findings.c.number.desc()
        rows = self._page(*newest_first, limit=limit, offset=offset)
        query = (
            select(rows, passages.c.text, passages.c.page, documents.c.source)
            .select_from(rows.join(passages, passages.c.id == rows.c.passage_id).join(documents))
            .order_by(rows.c.passage_id.desc(), rows.c.number)
        )
        with self._workspace.reading() as connection:
            return connection.execute(query).all()

    def claims(self) -> Rows:
        """Metric, period and times."""
        keys = [findings.c.metric, findings.c.period]
        return self._grouped(keys, [], findings.c.claim, findings.c.metric.is_not(None))
