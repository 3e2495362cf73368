"""Which passages a reviewer is offered next."""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import Any

from sqlalchemy import Select, exists, func, select

from db.acting import acting
from db.decisions import Action
from db.derived_tables import disagreements
from db.filters import Condition, Filter, has_any_kind
from db.indexing import catch_up
from db.informative import informative_ids
from db.jobs import Kind, State
from db.opinions import Unsettled
from db.scope import Scope
from db.states import PassageState, states_where
from db.tables import decisions, jobs, passages, suggestions
from db.workspace import Workspace


class Queue(StrEnum):
    INFORMATIVE = "informative"
    CONFIDENT = "confident"
    DOCUMENT = "document"
    FLAGGED = "flagged"
    DISAGREEING = "disagreeing"


_SKIPPED = decisions.c.action.is_not_distinct_from(Action.SKIP)


def _suggesting_stopped(scope: Scope) -> bool:
    """If so, passages that no model has read are offered too, to be labelled by hand."""
    newest = select(jobs.c.state).where(jobs.c.kind == Kind.SUGGEST).order_by(jobs.c.id.desc())
    return scope.connection.scalar(newest.limit(1)) in (State.FAILED, State.CANCELLED)


def _disagreeing(scope: Scope) -> Condition:
    review, undo = decisions.alias(), decisions.alias()
    # Whoever reviewed the passage beside this very model has already overruled it.
    overruled = exists().where(
        review.c.passage_id == passages.c.id,
        review.c.task == scope.task,
        review.c.action.in_([Action.REVIEW, Action.SETTLE, Action.BULK, Action.REDO]),
        review.c.model_version_id == suggestions.c.model_version_id,
        ~exists().where(undo.c.reverts_id == review.c.id),
    )
    listed = select(disagreements.c.passage_id).where(
        disagreements.c.task == scope.task, has_any_kind(disagreements.c.kinds, scope.kinds)
    )
    return passages.c.id.in_(listed) & decisions.c.origin.is_not(None) & ~overruled


def _members(
    scope: Scope, queue: Queue, *, decided: bool = False, ranked: bool = False
) -> Select[Any]:
    """The ids of every passage in the queue, in no order."""
    if queue in (Queue.FLAGGED, Queue.DISAGREEING):
        own = decisions.c.flag.is_not(None) if queue is Queue.FLAGGED else _disagreeing(scope)
        every = scope.select(passages.c.id, decided=True, unseen=True)
        return every.where(own, scope.labelled_or_suggested)
    unseen = _suggesting_stopped(scope)
    return scope.select(passages.c.id, decided=decided, unseen=unseen, ranked=ranked).where(
        scope.unreviewed | scope.partly_covered,
        scope.worth_a_look(sampled=queue is Queue.INFORMATIVE),
    )


def _ordered_ids(
    scope: Scope, queue: Queue, limit: int, held: Collection[int], kept: Sequence[int]
) -> Iterator[int]:
    """Each stretch of the queue is read only if those before it fall short."""

    def first(query: Select[Any], *order: Any) -> list[int]:
        return list(scope.connection.scalars(query.order_by(*order).limit(limit)))

    free = passages.c.id.not_in(held) & scope.open_to_reviewer
    due = _members(scope, queue).where(free, ~_SKIPPED)
    if kept:
        still_due = set(scope.connection.scalars(due.where(passages.c.id.in_(kept))))
        yield from (one for one in kept if one in still_due)
        held = [*held, *still_due]
        free &= passages.c.id.not_in(still_due)
    if queue is Queue.FLAGGED:
        yield from first(due, passages.c.id)
    elif queue is Queue.DISAGREEING:
        yield from first(due, func.coalesce(suggestions.c.confidence, 0).desc(), passages.c.id)
    else:
        if acting().email:
            waiting = free & ~_SKIPPED & (decisions.c.unsettled == Unsettled.WAITING)
            yield from first(_members(scope, queue, decided=True).where(waiting), decisions.c.id)
        for stage, decided in ((scope.unreviewed, False), (scope.partly_covered, True)):
            stage &= free & ~_SKIPPED
            own = _members(scope, queue, decided=decided).where(stage)
            if queue is Queue.INFORMATIVE:
                among = stage & scope.worth_a_look(sampled=True)
                yield from informative_ids(scope, among, limit, held, decided=decided)
                if _suggesting_stopped(scope):
                    yield from first(own.where(suggestions.c.task.is_(None)), passages.c.id)
                continue
            if queue is Queue.CONFIDENT:
                ranked = _members(scope, queue, decided=decided, ranked=True)
                yield from first(
                    ranked.where(stage, scope.suggested), suggestions.c.confidence.desc()
                )
            if scope.has_new_type:
                yield from first(own.where(scope.named), passages.c.id)
            yield from first(own, passages.c.id)
    yield from first(_members(scope, queue, decided=True).where(free, _SKIPPED), decisions.c.id)


def _distinct(ids: Iterator[int]) -> Iterator[int]:
    seen = set()
    for one in ids:
        if one not in seen:
            seen.add(one)
            yield one


def _catch_up_for(workspace: Workspace, narrowed: Filter, queue: Queue) -> None:
    if queue is Queue.DISAGREEING:
        catch_up(workspace, narrowed.task, seconds=0.2)


def next_passages(
    workspace: Workspace,
    filter: Filter,
    queue: Queue,
    *,
    limit: int,
    exclude: Collection[int] = (),
    kept: Sequence[int] = (),
) -> list[PassageState]:
    """The head of a queue, without `exclude`. Those of `kept` that are still due stay in front."""
    _catch_up_for(workspace, filter, queue)
    with workspace.reading() as connection:
        ordered = _ordered_ids(Scope(connection, filter), queue, limit, exclude, kept)
        ids = list(islice(_distinct(ordered), limit))
        states = states_where(connection, filter.task, passages.c.id.in_(ids))
    return sorted(states, key=lambda state: ids.index(state.id))


def remaining(workspace: Workspace, filter: Filter, queue: Queue) -> int:
    _catch_up_for(workspace, filter, queue)
    with workspace.reading() as connection:
        scope = Scope(connection, filter)
        members = _members(scope, queue).where(scope.open_to_reviewer)
        return connection.scalar(members.with_only_columns(func.count())) or 0
