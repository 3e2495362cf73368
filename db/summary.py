"""Counts that say where a workspace stands."""

from dataclasses import dataclass

from sqlalchemy import func, select

from core.labels import Task
from db.tables import decisions, documents, passages, standings, suggestions
from db.workspace import Workspace


@dataclass(frozen=True)
class TaskSummary:
    suggested: int  # passages that a model has seen
    reviewed: int
    origins: dict[str, int]  # reviewed passages, by what set their labels


@dataclass(frozen=True)
class Summary:
    documents: int
    passages: int
    tasks: dict[Task, TaskSummary]


def summarise(workspace: Workspace) -> Summary:
    count = select(func.count())
    with workspace.reading() as connection:
        tasks = {}
        for task in Task:
            by_origin = (
                select(decisions.c.origin, func.count())
                .join_from(standings, decisions)
                .where(standings.c.task == task, decisions.c.origin.is_not(None))
                .group_by(decisions.c.origin)
            )
            origins = dict(connection.execute(by_origin).all())
            suggested = connection.execute(count.where(suggestions.c.task == task)).scalar_one()
            tasks[task] = TaskSummary(suggested, sum(origins.values()), origins)
        return Summary(
            connection.execute(count.select_from(documents)).scalar_one(),
            connection.execute(count.select_from(passages)).scalar_one(),
            tasks,
        )


def has_passages(workspace: Workspace) -> bool:
    with workspace.reading() as connection:
        return connection.scalar(select(passages.c.id).limit(1)) is not None
