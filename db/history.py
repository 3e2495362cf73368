"""Everything that has been decided on one passage."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from core.labels import Label, Task
from db.decisions import Action
from db.tables import decisions
from db.workspace import Workspace


@dataclass(frozen=True)
class Step:
    action: Action
    author: str | None
    time: datetime
    labels: tuple[Label, ...]  # all of the passage's, after the action
    reviewed: bool  # whether no labels means "nothing here"
    flag: str | None
    model_version_id: int | None


def history(workspace: Workspace, task: Task, passage_id: int) -> list[Step]:
    """Newest first."""
    query = (
        select(decisions)
        .where(decisions.c.passage_id == passage_id, decisions.c.task == task)
        .order_by(decisions.c.id.desc())
    )
    with workspace.reading() as connection:
        return [
            Step(
                action=Action(row.action),
                author=row.author,
                time=row.created_at,
                labels=row.labels,
                reviewed=row.origin is not None,
                flag=row.flag,
                model_version_id=row.model_version_id,
            )
            for row in connection.execute(query)
        ]
