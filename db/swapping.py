"""Replace a workspace's rows with those of an unpacked backup."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from filelock import Timeout
from sqlalchemy import ColumnElement, Connection, Table, select, update

from core.messages import Message
from db.archives import INCOMING, Occasion, keep_backup
from db.columns import now
from db.copying import rows_of, stored_tables
from db.jobs import Kind, State, enqueue_in
from db.loading import claimed
from db.sqlite import SQLite
from db.tables import documents, jobs, model_versions
from db.workspace import Workspace

# For each table whose ids a tab or the trainer may hold: what tells two rows with one id apart.
_IDENTITY = {
    "imports": "created_at",
    "documents": "fingerprint",
    "passages": "text",
    "model_versions": "folder",
    "decisions": "created_at",
}
_STAYING = ("jobs", "trainers")
_LOOSE_KEYS = {
    "decisions.previous_id": "decisions",
    "decisions.reverts_id": "decisions",
    "reported_up_to.document_id": "documents",
}


def swap(workspace: Workspace, unpacked: Path) -> Path | None:
    """One transaction, so every decision is either in the backup of the old or made on the new.

    Rows are copied into the live tables, whose id counters therefore never go back.
    """
    saved = SQLite(unpacked)
    with ExitStack() as held:
        held.callback(saved.engine.dispose)
        for file in list((unpacked / INCOMING).glob("*.jsonl")):
            # Claimed until its row is there, or another process would clear it away.
            with suppress(Timeout):
                held.enter_context(claimed(workspace.incoming / file.name))
                file.replace(workspace.incoming / file.name)
        source = held.enter_context(saved.engine.begin())
        tables = [table for table in stored_tables(source) if table.name not in _STAYING]
        with workspace.writing() as connection:
            holds_text = connection.scalar(select(documents.c.id).limit(1))
            replaced = keep_backup(workspace.folder, Occasion.RESTORE) if holds_text else None
            shifts = dict.fromkeys(_IDENTITY, 0) | {
                table.name: workspace.database.last_id(connection, table)
                for table in tables
                if table.name in _IDENTITY and _clashes(source, connection, table)
            }
            for table in reversed(tables):
                connection.execute(table.delete())
            for table in tables:
                rows = rows_of(source, table, _shifted(table, shifts))
                workspace.database.load(connection, table, rows)
                last = saved.last_id(source, table) + shifts.get(table.name, 0)
                workspace.database.reserve_ids(connection, table, last)
            _renumber_reports(connection, shifts)
            _restart_jobs(connection)
    return replaced


def _clashes(source: Connection, live: Connection, table: Table) -> bool:
    """Whether the backup uses any of the workspace's ids for something else, and must move its."""
    pairs = select(table.c.id, table.c[_IDENTITY[table.name]])
    for batch in source.execute(pairs.order_by(table.c.id)).partitions(2000):
        kept = dict(batch)
        same_ids = pairs.where(table.c.id.between(batch[0].id, batch[-1].id))
        if any(kept.get(key, mark) != mark for key, mark in live.execute(same_ids).all()):
            return True
    return False


def _shifted(table: Table, shifts: dict[str, int]) -> list[ColumnElement[Any]]:
    targets = _LOOSE_KEYS | {f"{table.name}.id": table.name}
    targets |= {str(key.parent): key.column.table.name for key in table.foreign_keys}
    return [
        one + shift if (shift := shifts.get(targets.get(str(one), ""))) else one for one in table.c
    ]


def _renumber_reports(connection: Connection, shifts: dict[str, int]) -> None:
    """A model's report names other models, and the passages that got better or worse."""
    for row in connection.execute(select(model_versions)).all():
        report = dict(row.report)
        for name in filter(report.get, ("compared_with", "parent")):
            report[name] += shifts["model_versions"]
        for example in (*report.get("better", ()), *report.get("worse", ())):
            example["passage_id"] += shifts["passages"]
        own = update(model_versions).where(model_versions.c.id == row.id)
        connection.execute(own.values(report=report))


def _restart_jobs(connection: Connection) -> None:
    """Jobs belong to the running trainer, not to the backup. Open ones were about the old data."""
    running, queued = (
        update(jobs).where(jobs.c.state == state) for state in (State.RUNNING, State.QUEUED)
    )
    connection.execute(running.values(cancel_requested=True))
    connection.execute(
        queued.values(state=State.CANCELLED, message=Message("Cancelled."), finished_at=now())
    )
    enqueue_in(connection, Kind.SUGGEST, {})
