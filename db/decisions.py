"""Append decisions. Nothing else writes to `decisions` or `standings`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select

from core.labels import Labelling, Task
from core.messages import FinSieveError
from db.acting import acting
from db.derived_tables import backlog, shown
from db.opinions import Opinion, differing_kinds, unsettled
from db.tables import decisions, standings, suggestions


class Action(StrEnum):
    IMPORT = "import"
    REVIEW = "review"
    BULK = "bulk"
    FLAG = "flag"
    SKIP = "skip"
    UNDO = "undo"
    REDO = "redo"
    OPINION = "opinion"  # one answer of a double review, which leaves the passage unsettled
    SETTLE = "settle"


_LABELLING = (Action.IMPORT, Action.REVIEW, Action.BULK, Action.SETTLE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A passage's whole state after an action. db/tables.py explains the fields."""

    passage_id: int
    action: Action
    origin: str | None
    labelling: Labelling
    previous_id: int | None
    flag: str | None = None
    uid: str | None = None
    reverts_id: int | None = None
    batch: str | None = None
    model_version_id: int | None = None
    offered: int = 0
    accepted: int = 0
    opinions: tuple[Opinion, ...] | None = None  # None keeps those that the passage has
    decided_by: str | None = None  # None is the author, if the action sets the labels


def _keep_shown(connection: Connection, task: Task, made: Sequence[Decision]) -> None:
    """Copy the suggestions that these reviews judged, for measuring precision."""
    versions = {one.passage_id: one.model_version_id for one in made if one.offered}
    if not versions:
        return
    same = (standings.c.passage_id == suggestions.c.passage_id) & (standings.c.task == task)
    query = (
        select(suggestions, decisions.c.covers)
        .select_from(suggestions.outerjoin(standings, same).outerjoin(decisions))
        .where(suggestions.c.task == task, suggestions.c.passage_id.in_(versions))
    )
    rows = [
        {column.name: getattr(row, column.name) for column in shown.c} | {"labels": still_open}
        for row in connection.execute(query)
        if row.model_version_id == versions[row.passage_id]
        and (still_open := tuple(one for one in row.labels if one.kind not in row.covers))
    ]
    connection.execute(delete(shown).where(shown.c.task == task, shown.c.passage_id.in_(versions)))
    if rows:
        connection.execute(insert(shown), rows)


def _check_change(before: Row[Any], change: Decision) -> None:
    """Of a passage that has been in double review."""
    if before.unsettled and change.origin:
        raise FinSieveError(
            "Passage {id} is in double review, and cannot be changed until it is settled.",
            id=change.passage_id,
        )
    answers = [one.labelling for one in before.opinions]
    disputed = len(answers) > 1 and differing_kinds(*answers)
    changed = differing_kinds(Labelling(before.labels, before.covers), change.labelling)
    if disputed and changed and not acting().lead:
        raise FinSieveError(
            "A lead settled passage {id}, so only a lead can change it. Flag it if it is wrong.",
            id=change.passage_id,
        )


def _with_opinions(connection: Connection, task: Task, made: Sequence[Decision]) -> list[Decision]:
    query = (
        select(*decisions.c["passage_id", "opinions", "unsettled", "labels", "covers"])
        .join_from(standings, decisions)
        .where(standings.c.task == task, decisions.c.opinions.is_not(None))
        .where(standings.c.passage_id.in_([one.passage_id for one in made]))
    )
    doubled = {row.passage_id: row for row in connection.execute(query)}
    completed = []
    for one in made:
        if one.opinions is None and (before := doubled.get(one.passage_id)):
            _check_change(before, one)
            one = replace(one, opinions=before.opinions)
        completed.append(one)
    return completed


def append_decisions(connection: Connection, task: Task, made: Sequence[Decision]) -> None:
    """Store decisions on distinct passages, and make each its passage's standing."""
    if not made:
        return
    _keep_shown(connection, task, made)
    plain = [name for name in Decision.__dataclass_fields__ if name != "labelling"]
    author = acting().email
    rows = [
        {name: getattr(one, name) for name in plain}
        | {"task": task, "labels": one.labelling.labels, "covers": one.labelling.covers}
        | {"author": author, "unsettled": unsettled(one.origin, one.opinions or ())}
        | {"decided_by": one.decided_by or (author if one.action in _LABELLING else None)}
        for one in _with_opinions(connection, task, made)
    ]
    connection.execute(insert(decisions), rows)
    ids = [one.passage_id for one in made]
    connection.execute(
        delete(standings).where(standings.c.passage_id.in_(ids), standings.c.task == task)
    )
    newest = (
        select(decisions.c.passage_id, decisions.c.task, func.max(decisions.c.id))
        .where(decisions.c.passage_id.in_(ids), decisions.c.task == task)
        .group_by(decisions.c.passage_id, decisions.c.task)
    )
    connection.execute(insert(standings).from_select(["passage_id", "task", "decision_id"], newest))
    connection.execute(insert(backlog), [{"passage_id": one, "task": task} for one in ids])
