"""Accept every passage above a confidence at once, and take that back at once."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Select, exists, func, select

from core.labels import Labelling, Status, Task
from core.messages import Message
from core.progress import Progress, silent
from db.acting import acting
from db.decisions import Action, Decision, append_decisions
from db.filters import Filter
from db.precision import Precision, measured_precision
from db.scope import Scope, held_by_others
from db.states import states_where
from db.tables import decisions, passages, standings, suggestions
from db.workspace import Workspace

_CHUNK = 250  # passages to a transaction


@dataclass(frozen=True)
class Preview:
    filter: Filter
    threshold: float
    versions: dict[int, int]  # each passage that is taken, and the model whose suggestions it has
    precision: Precision


@dataclass(frozen=True)
class Batch:
    id: str
    passages: int  # those on which it still stands


def _takeable(scope: Scope, threshold: float) -> Select[Any]:
    return scope.select(passages.c.id, suggestions.c.model_version_id).where(
        suggestions.c.confidence >= threshold,
        scope.suggested,
        scope.unreviewed,
        scope.wanted,
        decisions.c.action.is_distinct_from(Action.SKIP),
        decisions.c.unsettled.is_(None),
        ~held_by_others(scope.task),
    )


def _chunks(ids: Sequence[int], stage: Message, progress: Progress) -> Iterator[Sequence[int]]:
    for start in range(0, len(ids), _CHUNK):
        progress(stage, start, len(ids))
        yield ids[start : start + _CHUNK]


def preview(workspace: Workspace, narrowed: Filter, threshold: float) -> Preview:
    """The undecided passages all of whose suggestions are at least this confident."""
    with workspace.reading() as connection:
        scope = Scope(connection, narrowed)
        versions = {
            row.id: row.model_version_id for row in connection.execute(_takeable(scope, threshold))
        }
        return Preview(narrowed, threshold, versions, measured_precision(scope, threshold))


def accept(workspace: Workspace, previewed: Preview, progress: Progress = silent) -> Batch:
    """Passages that were decided on, flagged or suggested anew since the preview are left."""
    task, batch, taken = previewed.filter.task, uuid.uuid4().hex, 0
    for ids in _chunks(sorted(previewed.versions), Message("Accepting in bulk"), progress):
        # Reading comes before the transaction, which leaves a gap for reviewers' saves.
        with workspace.reading() as connection:
            scope = Scope(connection, previewed.filter)
            states = states_where(connection, task, passages.c.id.in_(ids))
        made = []
        for state in states:
            offered = [
                one for one in scope.schema.offered(state.suggested) if one.kind in scope.kinds
            ]
            if offered and state.model_version_id == previewed.versions[state.id]:
                labels = tuple(replace(one, status=Status.BULK) for one in offered)
                made.append(
                    Decision(
                        passage_id=state.id,
                        action=Action.BULK,
                        origin=Action.BULK,
                        labelling=Labelling(labels, scope.kinds),
                        previous_id=state.decision_id,
                        batch=batch,
                        model_version_id=state.model_version_id,
                    )
                )
        still = (
            _takeable(scope, previewed.threshold)
            .with_only_columns(passages.c.id, standings.c.decision_id)
            .where(passages.c.id.in_(ids))
        )
        with workspace.writing() as connection:
            unchanged = set(map(tuple, connection.execute(still)))
            made = [one for one in made if (one.passage_id, one.previous_id) in unchanged]
            append_decisions(connection, task, made)
        taken += len(made)
    return Batch(batch, taken)


def _standing(task: Task) -> Select[Any]:
    """Decisions in which a bulk accept still stands. A flag or a skip on top changes no label."""
    return (
        select(decisions.c.passage_id, decisions.c.id, decisions.c.flag)
        .join_from(standings, decisions)
        .where(standings.c.task == task, decisions.c.origin == Action.BULK)
    )


def _accepted(task: Task) -> Select[Any]:
    """For each such passage, the newest bulk accept, if it is the acting person's own."""
    bulk, later = decisions.alias("bulk"), decisions.alias()
    superseded = exists().where(
        later.c.passage_id == bulk.c.passage_id,
        later.c.task == task,
        later.c.action.in_([Action.BULK, Action.IMPORT]),
        later.c.id > bulk.c.id,
    )
    own = (bulk.c.passage_id == decisions.c.passage_id) & (bulk.c.task == task)
    return (
        _standing(task)
        .join(bulk, own)
        .add_columns(bulk.c.batch, bulk.c.id.label("bulk_id"))
        .where(bulk.c.action == Action.BULK, ~superseded)
        .where(bulk.c.author == acting().email)
    )


def last_batch(workspace: Workspace, task: Task) -> Batch | None:
    """The newest bulk accept of which anything still stands."""
    rows = _accepted(task).subquery()
    query = select(rows.c.batch, func.count()).group_by(rows.c.batch)
    with workspace.reading() as connection:
        row = connection.execute(query.order_by(func.max(rows.c.bulk_id).desc())).first()
    return Batch(*row) if row else None


def undo(workspace: Workspace, task: Task, batch: str, progress: Progress = silent) -> int:
    """Reopen a batch's passages, but for those labelled since. Returns how many."""
    own, undone = _accepted(task), 0
    own = own.where(own.selected_columns.batch == batch)
    with workspace.reading() as connection:
        found = {row.passage_id: row for row in connection.execute(own)}
    for ids in _chunks(sorted(found), Message("Undoing the bulk accept"), progress):
        made = {
            found[one].id: Decision(
                passage_id=one,
                action=Action.UNDO,
                origin=None,
                labelling=Labelling(),
                previous_id=found[one].id,
                flag=found[one].flag,
                reverts_id=found[one].bulk_id,
                batch=batch,
            )
            for one in ids
        }
        still = select(standings.c.decision_id).where(standings.c.decision_id.in_(made))
        with workspace.writing() as connection:
            unchanged = [made[one] for one in connection.scalars(still)]
            append_decisions(connection, task, unchanged)
        undone += len(unchanged)
    return undone
