"""Where a passage stands for one task: its newest decision, and the suggestions still open."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Connection, Row, Select, select

from core.labels import Label, Labelling, Task
from core.schema import Schema
from core.spans import Span
from db.opinions import Opinion, Unsettled, unsettled
from db.tables import decisions, passages, standings, suggestions


@dataclass(frozen=True, slots=True)
class PassageState:
    """Spans are document offsets."""

    id: int
    task: Task
    document_id: int
    span: Span
    page: int | None
    text: str
    decision_id: int | None  # a save must name it, so that a stale tab is refused
    origin: str | None  # the action that last set the labels; None if nobody has
    flag: str | None
    decided: Labelling
    model_version_id: int | None  # None until a model has seen the passage
    suggested: tuple[Label, ...]
    opinions: tuple[Opinion, ...] = ()
    decided_by: str | None = None

    @property
    def unsettled(self) -> Unsettled | None:
        return unsettled(self.origin, self.opinions)

    def with_suggestions(self, schema: Schema) -> Labelling:
        """The decided labels, and the suggestions of kinds that nobody has checked."""
        return self.decided.completed_by(schema.offered(self.suggested))


@cache  # building it takes as long as running it
def select_states(task: Task) -> Select[Any]:
    """Every passage, joined to its decision and its suggestions. Read rows with `state_of`."""
    return select(
        passages.c.id,
        passages.c.document_id,
        passages.c.start,
        passages.c.end,
        passages.c.page,
        passages.c.text,
        standings.c.decision_id,
        decisions.c.origin,
        decisions.c.flag,
        decisions.c.labels,
        decisions.c.covers,
        decisions.c.opinions,
        decisions.c.decided_by,
        suggestions.c.model_version_id,
        suggestions.c.labels.label("suggested"),
    ).select_from(
        passages.outerjoin(
            standings, (standings.c.passage_id == passages.c.id) & (standings.c.task == task)
        )
        .outerjoin(decisions, decisions.c.id == standings.c.decision_id)
        .outerjoin(
            suggestions, (suggestions.c.passage_id == passages.c.id) & (suggestions.c.task == task)
        )
    )


def state_of(task: Task, row: Row[Any]) -> PassageState:
    return PassageState(
        id=row.id,
        task=task,
        document_id=row.document_id,
        span=Span(row.start, row.end),
        page=row.page,
        text=row.text,
        decision_id=row.decision_id,
        origin=row.origin,
        flag=row.flag,
        decided=Labelling(row.labels, row.covers),
        model_version_id=row.model_version_id,
        suggested=row.suggested,
        opinions=row.opinions,
        decided_by=row.decided_by,
    )


def states_where(connection: Connection, task: Task, *conditions: Any) -> list[PassageState]:
    rows = connection.execute(select_states(task).where(*conditions).order_by(passages.c.id))
    return [state_of(task, row) for row in rows]
