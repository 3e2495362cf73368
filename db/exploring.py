"""Search the workspace's events and numerals, and total them for charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, case, func, select

from core.labels import Status
from core.numerals.units import is_money
from db.derived_tables import findings
from db.filters import Condition, Filter
from db.settings import load_settings
from db.tables import documents, passages
from db.workspace import Workspace

Rows = Sequence[Row[Any]]

_OPEN = findings.c.status == Status.SUGGESTED
_NEWEST_FIRST = (findings.c.passage_id.desc(), findings.c.number.desc())


@dataclass(frozen=True)
class Search:
    filter: Filter
    company: str = ""  # part of the name of any party, or of the document's company
    decided: bool | None = None  # True for labels alone, False for open suggestions alone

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


class Findings:
    """The events or numerals that a search finds, as of the last `indexing.catch_up`."""

    def __init__(self, workspace: Workspace, search: Search) -> None:
        self._workspace = workspace
        self.conditions = search.conditions()
        currency = load_settings(workspace).currency
        unit: ColumnElement[str] = findings.c.unit
        self._unit = (case((findings.c.bare, currency), else_=unit) if currency else unit).label(
            "unit"
        )

    def _all(self, query: Select[Any]) -> Rows:
        with self._workspace.reading() as connection:
            return connection.execute(query.where(*self.conditions)).all()

    def _grouped(self, keys: Sequence[Any], totals: Sequence[Any], *conditions: Any) -> Rows:
        query = select(*keys, func.count().label("times"), *totals).where(*conditions)
        return self._all(query.group_by(*keys).order_by(*keys))

    def count(self) -> int:
        return int(self._all(select(func.count()).select_from(findings))[0][0])

    def rows(self, limit: int, offset: int = 0) -> Rows:
        """The most recently imported first, each with its sentence and source."""
        own = [column for column in findings.c if column.name != "unit"]
        page = select(*own, self._unit).where(*self.conditions).order_by(*_NEWEST_FIRST)
        rows = page.limit(limit).offset(offset).subquery()
        query = (
            select(rows, passages.c.text, passages.c.page, documents.c.source)
            .select_from(rows.join(passages, passages.c.id == rows.c.passage_id).join(documents))
            .order_by(rows.c.passage_id.desc(), rows.c.number)
        )
        with self._workspace.reading() as connection:
            return connection.execute(query).all()

    def by_kind(self) -> Rows:
        """Kind, times, and how many of those are open suggestions."""
        return self._grouped([findings.c.kind], [func.sum(case((_OPEN, 1), else_=0)).label("open")])

    def amounts(self) -> dict[str, list[Row[Any]]]:
        """For each currency apart: kind, times and total."""
        total = func.sum(findings.c.amount).label("total")
        by_currency: dict[str, list[Row[Any]]] = {}
        for row in self._grouped([self._unit, findings.c.kind], [total], findings.c.unit != ""):
            if is_money(row.unit):
                by_currency.setdefault(row.unit, []).append(row)
        return by_currency

    def by_month(self) -> Rows:
        """Month (or year, quarter or half, if no more is known), kind and times."""
        month = func.substr(findings.c.date, 1, 7).label("month")
        return self._grouped([month, findings.c.kind], [], findings.c.date.is_not(None))

    def claims(self) -> Rows:
        """Metric, period and times."""
        keys = [findings.c.metric, findings.c.period]
        return self._grouped(keys, [], findings.c.claim, findings.c.metric.is_not(None))
