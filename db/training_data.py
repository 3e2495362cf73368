"""The passages that a retrain learns from and is judged on."""

from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Select, func, select

from core.labels import Example, Labelling, Status, Task
from db.decisions import Action
from db.states import select_states, state_of
from db.tables import decisions, documents, passages, standings
from db.workspace import Workspace


class Evidence(StrEnum):
    """How a passage's labels came about, which says how far they can be trusted to judge."""

    IMPORTED = "imported"
    CORRECTED = "corrected"  # a reviewer changed what was suggested
    ACCEPTED = "accepted"  # a reviewer took a model's own output
    BULK = "bulk"
    UNREVIEWED = "unreviewed"


class Material(NamedTuple):
    example: Example
    evidence: Evidence
    passage_id: int
    decision_id: int | None
    text_hash: int
    document: str  # its fingerprint


def _evidence(origin: str, labelling: Labelling, rejected: int) -> Evidence:
    statuses = {label.status for label in labelling.labels}
    if origin == Action.BULK or Status.BULK in statuses:
        return Evidence.BULK
    if rejected or statuses & {Status.CORRECTED, Status.ADDED}:
        return Evidence.CORRECTED
    from_file = origin == Action.IMPORT or Status.IMPORTED in statuses
    return Evidence.IMPORTED if from_file and Status.ACCEPTED not in statuses else Evidence.ACCEPTED


def _select(task: Task) -> Select[Any]:
    rejected = (decisions.c.offered - decisions.c.accepted).label("rejected")
    return (
        select_states(task)
        .add_columns(passages.c.text_hash, documents.c.fingerprint, rejected)
        .join(documents, documents.c.id == passages.c.document_id)
    )


def labelled_passages(workspace: Workspace, task: Task) -> list[Material]:
    query = _select(task).where(decisions.c.origin.is_not(None)).order_by(passages.c.id)
    found = []
    with workspace.reading() as connection:
        for row in connection.execute(query):
            state = state_of(task, row)
            if task is Task.EVENTS or state.decided.labels:
                example = Example(state.text, state.decided.shifted(-state.span.start))
                evidence = _evidence(row.origin, state.decided, row.rejected)
                found.append(
                    Material(
                        example, evidence, row.id, row.decision_id, row.text_hash, row.fingerprint
                    )
                )
    return found


def unreviewed_passages(workspace: Workspace, task: Task, limit: int) -> list[Material]:
    """A sample of the prose that nobody has decided on, without labels."""
    query = _select(task).where(decisions.c.id.is_(None), ~passages.c.tabular)
    with workspace.reading() as connection:
        return [
            Material(
                Example(row.text, Labelling()),
                Evidence.UNREVIEWED,
                row.id,
                None,
                row.text_hash,
                row.fingerprint,
            )
            for row in connection.execute(query.order_by(passages.c.text_hash).limit(limit))
        ]


class Amount(NamedTuple):
    passages: int
    characters: int


def amounts_by_origin(workspace: Workspace, task: Task) -> dict[str | None, Amount]:
    """What a retrain would have to work with. The key None stands for unreviewed text."""
    count = (func.count(), func.coalesce(func.sum(passages.c.end - passages.c.start), 0))
    decided = (
        select(decisions.c.origin, *count)
        .select_from(
            standings.join(decisions).join(passages, passages.c.id == standings.c.passage_id)
        )
        .where(standings.c.task == task, decisions.c.origin.is_not(None))
        .group_by(decisions.c.origin)
    )
    with workspace.reading() as connection:
        amounts = {
            origin: Amount(number, size) for origin, number, size in connection.execute(decided)
        }
        number, size = connection.execute(select(*count)).one()
    amounts[None] = Amount(
        number - sum(one.passages for one in amounts.values()),
        size - sum(one.characters for one in amounts.values()),
    )
    return amounts


def passage_texts(workspace: Workspace, ids: list[int]) -> dict[int, str]:
    with workspace.reading() as connection:
        query = select(passages.c.id, passages.c.text).where(passages.c.id.in_(ids))
        return dict(connection.execute(query).all())
