"""Find the passages that need suggestions, and store the suggestions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select

from core.documents import numerals_asked
from core.labels import Label, Task
from core.spans import Span
from db.boilerplate import boilerplate, boilerplate_among
from db.derived_tables import backlog
from db.indexing import index_passages
from db.states import select_states
from db.tables import decisions, documents, passages, suggestions
from db.workspace import Workspace


class Pending(NamedTuple):
    id: int
    start: int
    text: str
    numerals: tuple[Span, ...] | None  # those that a finnum file asks about


class Suggested(NamedTuple):
    labels: Sequence[Label]  # with document offsets
    doubt: float  # from 0 to 1: how unsure the model is, of what it left out too


def newest_passage(workspace: Workspace) -> int:
    with workspace.reading() as connection:
        return connection.scalar(select(func.max(passages.c.id))) or 0


def stale_passages(workspace: Workspace, versions: Mapping[Task, int]) -> list[int]:
    """Passages that an active model has not seen, the most wanted first.

    That is: new text, from the newest import on; then the head of the queue; then what has been
    reviewed, where a suggestion serves only to show disagreement and to fill unchecked types.
    """
    ranks: dict[int, tuple[bool, bool, float, int]] = {}
    with workspace.reading() as connection:
        for task, version_id in versions.items():
            query = (
                select_states(task)
                .with_only_columns(
                    passages.c.id, decisions.c.origin, suggestions.c.doubt, documents.c.import_id
                )
                .join(documents, documents.c.id == passages.c.document_id)
                .where(suggestions.c.model_version_id.is_distinct_from(version_id))
            )
            for passage_id, origin, doubt, import_id in connection.execute(query):
                urgency = import_id if doubt is None else doubt
                rank = (origin is not None, doubt is not None, -urgency, passage_id)
                ranks[passage_id] = min(rank, ranks.get(passage_id, rank))
    return sorted(ranks, key=ranks.__getitem__)


def pending_passages(workspace: Workspace, ids: Sequence[int]) -> list[Pending]:
    query = (
        select(passages, documents.c.targets)
        .join_from(passages, documents)
        .where(passages.c.id.in_(ids))
    )
    pending = []
    with workspace.reading() as connection:
        for row in connection.execute(query):
            targets = [Span(*span) for _, span, _ in row.targets or ()]
            asked = numerals_asked(targets, tabular=row.tabular)
            pending.append(Pending(row.id, row.start, row.text, asked))
    return pending


def store_suggestions(
    workspace: Workspace, task: Task, version_id: int, labels: Mapping[int, Suggested]
) -> None:
    """Replace the suggestions of these passages."""
    rows = []
    for passage_id, (own, doubt) in labels.items():
        confidence = min((label.confidence or 0 for label in own), default=None)
        rows.append(
            {
                "passage_id": passage_id,
                "task": task,
                "model_version_id": version_id,
                "confidence": confidence,
                "doubt": doubt,
                "kinds": frozenset(label.kind for label in own),
                "labels": tuple(own),
            }
        )
    with workspace.reading() as connection:
        routine = boilerplate_among(connection, task, labels)
    with workspace.writing() as connection:
        # An import may have been deleted while the model was at work.
        stored = set(connection.scalars(select(passages.c.id).where(passages.c.id.in_(labels))))
        connection.execute(
            delete(suggestions).where(
                suggestions.c.task == task, suggestions.c.passage_id.in_(stored)
            )
        )
        if stored:
            connection.execute(insert(suggestions), [r for r in rows if r["passage_id"] in stored])
            connection.execute(insert(backlog), [{"passage_id": i, "task": task} for i in stored])
        if routine := routine & stored:
            earlier = boilerplate.c.passage_id.in_(routine) & (boilerplate.c.task == task)
            connection.execute(delete(boilerplate).where(earlier))
            marks = [{"passage_id": one, "task": task} for one in routine]
            connection.execute(insert(boilerplate), marks)
    index_passages(workspace, task, stored)
