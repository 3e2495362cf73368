"""Work off the backlog: bring `findings` and `disagreements` up to date.

A decision only adds to the backlog, so that saving and importing stay quick. The trainer works it
off as it stores suggestions, and a page does the rest.
"""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import delete, func, insert, select, union

from core.labels import Task
from core.schema import Schema
from db.columns import has_kind
from db.derived_tables import backlog, disagreements, findings, stale_records
from db.event_types import schema_in
from db.finding_rows import finding_row
from db.states import PassageState, states_where
from db.tables import documents, passages, suggestions
from db.workspace import Workspace

_CHUNK = 250


def _disputed(state: PassageState, schema: Schema) -> frozenset[str]:
    if state.model_version_id is None or state.origin is None:
        return frozenset()
    decided = state.decided
    stored, suggested = (set(schema.offered(own)) for own in (decided.labels, state.suggested))
    settled = {(one.kind, one.anchor) for one in stored}
    return frozenset(
        one.kind
        for one in stored ^ suggested
        if one.kind in decided.covers or (one.kind, one.anchor) in settled
    )


def index_passages(workspace: Workspace, task: Task, ids: Collection[int]) -> None:
    own = (backlog.c.task == task) & backlog.c.passage_id.in_(ids)
    with workspace.reading() as connection:
        marks = connection.scalars(select(backlog.c.id).where(own)).all()
        schema = schema_in(connection)
        states = states_where(connection, task, passages.c.id.in_(ids))
        query = select(*documents.c["id", "text", "company", "date"])
        query = query.where(documents.c.id.in_({state.document_id for state in states}))
        sources = {row.id: row for row in connection.execute(query)}
    found: list[dict[str, Any]] = []
    disputed: list[dict[str, Any]] = []
    for state in states:
        key, document = {"passage_id": state.id, "task": task}, sources[state.document_id]
        for number, label in enumerate(state.with_suggestions(schema).labels):
            found.append(
                key | {"number": number} | finding_row(label, document, state.span, schema)
            )
        if kinds := _disputed(state, schema):
            disputed.append(key | {"kinds": kinds})
    with workspace.writing() as connection:
        # A mark is gone if someone else has worked it off, or its import was deleted.
        clearing = delete(backlog).where(backlog.c.id.in_(marks)).returning(backlog.c.passage_id)
        due = set(connection.scalars(clearing))
        for table, rows in ((findings, found), (disagreements, disputed)):
            connection.execute(
                delete(table).where(table.c.task == task, table.c.passage_id.in_(due))
            )
            if fresh := [row for row in rows if row["passage_id"] in due]:
                connection.execute(insert(table), fresh)
        changed = {state.document_id for state in states if state.id in due}
        if changed and task is Task.EVENTS:
            connection.execute(insert(stale_records), [{"document_id": one} for one in changed])


def reindex_type(workspace: Workspace, key: str) -> None:
    """For when the schema changes what is read from a type's events, or which are offered."""
    suggested = select(*suggestions.c["passage_id", "task"]).where(
        has_kind(suggestions.c.kinds, key)
    )
    listed = select(*findings.c["passage_id", "task"]).where(
        findings.c.task == Task.EVENTS, findings.c.kind == key
    )
    with workspace.writing() as connection:
        marking = insert(backlog).from_select(["passage_id", "task"], union(suggested, listed))
        connection.execute(marking)


def catch_up(workspace: Workspace, task: Task, *, seconds: float = float("inf")) -> int:
    """Index the newest changes first, for about this long. Returns how many are left."""
    deadline, own = time.monotonic() + seconds, backlog.c.task == task
    newest = select(backlog.c.passage_id).where(own).order_by(backlog.c.id.desc()).limit(_CHUNK)
    while True:
        with workspace.reading() as connection:
            if time.monotonic() > deadline:
                return connection.scalar(select(func.count()).where(own)) or 0
            ids = set(connection.scalars(newest))
        if not ids:
            return 0
        index_passages(workspace, task, ids)
