"""List the imports, and delete one with everything that was decided on it."""

import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, delete, func, select, update

from core.messages import FinSieveError, Message
from db.acting import require_lead
from db.archives import Occasion, keep_backup
from db.decisions import Action
from db.tables import decisions, documents, imports, passages
from db.workspace import Workspace

_BATCH = 2000


@dataclass(frozen=True)
class StoredImport:
    id: int
    name: str
    created_at: datetime
    finished: bool
    documents: int
    passages: int
    decisions: int  # every one ever made on its passages
    imported: int  # those of them that came from files

    @property
    def stakes(self) -> Message:
        return Message(
            "Deleting {name} removes {documents} documents and {decisions} decisions, of which"
            " {made} were made here and {imported} came from files.",
            name=self.name,
            documents=self.documents,
            decisions=self.decisions,
            made=self.decisions - self.imported,
            imported=self.imported,
        )


def _imports_in(connection: Connection) -> list[StoredImport]:
    counted = select(documents.c.import_id, func.count()).group_by(documents.c.import_id)
    decided = counted.select_from(decisions.join(passages).join(documents))
    queries = (
        counted,
        counted.select_from(passages.join(documents)),
        decided,
        decided.where(decisions.c.action == Action.IMPORT),
    )
    counts = [dict(connection.execute(query).all()) for query in queries]
    return [
        StoredImport(
            row.id, row.name, row.created_at, row.finished, *(one.get(row.id, 0) for one in counts)
        )
        for row in connection.execute(select(imports).order_by(imports.c.id.desc()))
        if not row.options.get("deleting")
    ]


def list_imports(workspace: Workspace) -> list[StoredImport]:
    """Newest first."""
    with workspace.reading() as connection:
        return _imports_in(connection)


def import_in(connection: Connection, import_id: int) -> StoredImport:
    for one in _imports_in(connection):
        if one.id == import_id:
            return one
    raise FinSieveError("There is no import {id}.", id=import_id)


def delete_import(workspace: Workspace, confirmed: StoredImport) -> Path | None:
    """Delete an import as it was shown to the user. Returns the backup, if it had decisions."""
    require_lead()
    backup = keep_backup(workspace.folder, Occasion.DELETION) if confirmed.decisions else None
    with workspace.writing() as connection:
        current = import_in(connection, confirmed.id)
        if (current.decisions, current.created_at) != (confirmed.decisions, confirmed.created_at):
            raise FinSieveError(
                "{name} has changed since you were asked, and now has {count} decisions. Nothing"
                " was deleted.",
                name=current.name,
                count=current.decisions,
            )
        own = update(imports).where(imports.c.id == confirmed.id)
        connection.execute(own.values(finished=False, options={"deleting": True}))
    resume_deletions(workspace)
    return backup


def resume_deletions(workspace: Workspace) -> None:
    """Delete the imports that are marked for it, in batches that keep no reviewer waiting."""
    with workspace.reading() as connection:
        rows = connection.execute(select(imports).where(~imports.c.finished)).all()
    for row in (row for row in rows if row.options.get("deleting")):
        own = select(documents.c.id).where(documents.c.import_id == row.id).limit(_BATCH)
        marked = select(imports.c.options).where(imports.c.id == row.id)
        while True:
            with workspace.writing() as connection:
                if connection.scalar(marked) != row.options:  # done by another, or restored
                    break
                if not connection.execute(
                    delete(documents).where(documents.c.id.in_(own))
                ).rowcount:
                    connection.execute(delete(imports).where(imports.c.id == row.id))
            time.sleep(0.02)  # or a waiting save would never find the lock free
