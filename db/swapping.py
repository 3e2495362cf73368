"""Replace a workspace's rows with those of an unpacked backup."""

from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import Timeout
from sqlalchemy import Connection, MetaData, Table, insert, select, update

from core.messages import Message
from core.storage import DATABASE
from db.archives import INCOMING, Occasion, keep_backup
from db.columns import now
from db.jobs import Kind, State, enqueue_in
from db.loading import claimed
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
_STAYING = ("alembic_version", "jobs")
_LOOSE_KEYS = {"decisions.previous_id": "decisions", "decisions.reverts_id": "decisions"}


def swap(workspace: Workspace, unpacked: Path) -> Path | None:
    """One transaction, so every decision is either in the backup of the old or made on the new.

    Rows are copied into the live tables, whose id counters therefore never go back.
    """
    writer = workspace.engine.execution_options(writes=True)
    with writer.connect() as connection, ExitStack() as claims:
        for file in list((unpacked / INCOMING).glob("*.jsonl")):
            # Claimed until its row is there, or another process would clear it away.
            with suppress(Timeout):
                claims.enter_context(claimed(workspace.incoming / file.name))
                file.replace(workspace.incoming / file.name)
        attaching = "ATTACH ? AS saved", (str(unpacked / DATABASE),)
        connection.connection.cursor().execute(*attaching)
        connection.detach()
        with connection.begin():
            holds_text = connection.scalar(select(documents.c.id).limit(1))
            replaced = keep_backup(workspace.folder, Occasion.RESTORE) if holds_text else None
            found = MetaData()
            found.reflect(connection, only=lambda name, _: name not in _STAYING)
            tables = found.sorted_tables
            shifts = {name: _shift(connection, name, column) for name, column in _IDENTITY.items()}
            for table in reversed(tables):
                connection.execute(table.delete())
            for table in tables:
                _copy(connection, table, shifts)
            _renumber_reports(connection, shifts)
            _restart_jobs(connection)
    return replaced


def _shift(connection: Connection, table: str, identity: str) -> int:
    """How far the backup's ids must move, if it uses any of the workspace's for something else."""
    clash = connection.exec_driver_sql(
        f"SELECT 1 FROM main.{table} AS live JOIN saved.{table} AS kept USING (id)"
        f" WHERE live.{identity} != kept.{identity} LIMIT 1"
    ).scalar()
    counter = "SELECT seq FROM main.sqlite_sequence WHERE name = ?", (table,)
    return int(connection.exec_driver_sql(*counter).scalar_one()) if clash else 0


def _copy(connection: Connection, table: Table, shifts: dict[str, int]) -> None:
    targets = _LOOSE_KEYS | {f"{table.name}.id": table.name}
    targets |= {str(key.parent): key.column.table.name for key in table.foreign_keys}
    saved = table.to_metadata(MetaData(), schema="saved")
    values = [
        saved.c[one.name] + shift
        if (shift := shifts.get(targets.get(str(one), "")))
        else saved.c[one.name]
        for one in table.c
    ]
    connection.execute(insert(table).from_select(table.c.keys(), select(*values)))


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
