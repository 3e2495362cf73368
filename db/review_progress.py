"""How the review has gone: decisions a day, and how much of each model's work was accepted."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, String, cast, func, select

from core.labels import Task
from db.decisions import Action
from db.tables import decisions, standings
from db.workspace import Workspace


def labelled_by_day(workspace: Workspace, task: Task) -> Sequence[Row[Any, Any, Any]]:
    """Day (UTC), origin, and how many passages had their newest decision then."""
    day = func.substr(cast(decisions.c.created_at, String), 1, 10).label("day")
    query = (
        select(day, decisions.c.origin, func.count().label("times"))
        .join_from(standings, decisions)
        .where(standings.c.task == task, decisions.c.origin.is_not(None))
        .group_by(day, decisions.c.origin)
        .order_by(day)
    )
    with workspace.reading() as connection:
        return connection.execute(query).all()


def acceptance_by_model(workspace: Workspace, task: Task) -> Sequence[Row[Any, Any, Any]]:
    """Model version, suggestions offered and those accepted unchanged, in reviews that stand."""
    undo = decisions.alias()
    reverts = select(func.count()).where(undo.c.reverts_id == decisions.c.id).scalar_subquery()
    redo, first = decisions.alias(), decisions.alias()
    # A redo copies its review's model, and is itself reverted if it is undone again.
    redone: ColumnElement[bool] = (
        select(redo.c.id)
        .where(redo.c.passage_id == decisions.c.passage_id, redo.c.task == task)
        .where(redo.c.action == Action.REDO, redo.c.id > decisions.c.id)
        .where(redo.c.labels == decisions.c.labels)
        .where(~select(first.c.id).where(first.c.reverts_id == redo.c.id).exists())
        .exists()
    )
    version = decisions.c.model_version_id
    query = (
        select(version, func.sum(decisions.c.offered), func.sum(decisions.c.accepted))
        .where(decisions.c.task == task, decisions.c.action == Action.REVIEW)
        .where(decisions.c.offered > 0, (reverts == 0) | redone)
        .group_by(version)
        .order_by(version)
    )
    with workspace.reading() as connection:
        return connection.execute(query).all()
