"""A workspace: one folder with the database, the models, the caches and the logs."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError

from core.messages import FinSieveError, Message
from core.storage import DATABASE
from db.archives import BACKUPS, INCOMING, Occasion, keep_backup
from db.columns import compact_json
from db.migrate import REVISIONS, revision_of, upgrade


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, not the driver
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )


def _begin(connection: Connection) -> None:
    # A writer takes the lock at once. One that read first could not wait for it, and would fail
    # with "database is locked".
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def is_damage(error: DatabaseError) -> bool:
    """As against a database that is only locked, read-only or out of room."""
    return getattr(error.orig, "sqlite_errorname", "").startswith(
        ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    )


class DamagedWorkspaceError(FinSieveError):
    """The database file cannot be read. Only a restore helps."""


class Workspace:
    def __init__(self, folder: Path, *, back_up: bool = True) -> None:
        """Open the workspace in `folder`, making or migrating it if need be."""
        self.folder = folder.resolve()
        self.models = self.folder / "models"
        self.cache = self.folder / "cache"
        self.logs = self.folder / "logs"
        self.backups = self.folder / BACKUPS
        self.incoming = self.folder / INCOMING
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for part in (self.models, self.cache, self.logs, self.backups, self.incoming):
                part.mkdir(exist_ok=True)
        except OSError as error:
            raise FinSieveError(
                "{folder} cannot be a workspace: {reason}.",
                folder=str(folder),
                reason=error.strerror,
            ) from error
        self.engine = create_engine(
            URL.create("sqlite", database=str(self.folder / DATABASE)),
            connect_args={"timeout": 60},
            json_serializer=compact_json,
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._writer = self.engine.execution_options(writes=True)
        with FileLock(self.folder / "open.lock"):
            revision = self._revision()
            if revision != REVISIONS[-1]:
                if revision and back_up:
                    keep_backup(self.folder, Occasion.UPGRADE)
                self._upgrade()

    def _revision(self) -> str | None:
        try:
            with self.reading() as connection:
                return revision_of(connection)
        except DatabaseError as error:
            self.engine.dispose()
            if not is_damage(error):
                raise FinSieveError(
                    "{folder} cannot be a workspace: {reason}.",
                    folder=str(self.folder),
                    reason=str(error.orig),
                ) from error
            fault = Message(
                "The database in {folder} is damaged. Run `finsieve restore` with a backup, such"
                " as the newest in {backups}.",
                folder=str(self.folder),
                backups=str(self.backups),
            )
            raise DamagedWorkspaceError(fault.template, **fault.values) from error

    def _upgrade(self) -> None:
        with self._writer.connect() as connection:
            # SQLite alters a table by copying and dropping it, and the drop would cascade.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
            with connection.begin():
                upgrade(connection)

    def reading(self) -> AbstractContextManager[Connection]:
        """One snapshot of the database. It blocks nobody."""
        return self.engine.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        """One transaction. Keep it short: a reviewer's save waits for it."""
        return self._writer.begin()

    def refuse_own_file(self, output: Path) -> None:
        """An export or a backup must not be written over the database or a model."""
        path = output.resolve()
        is_database = path.parent == self.folder and path.name.startswith(DATABASE)
        if is_database or path.is_relative_to(self.models):
            raise FinSieveError(
                "{file} is part of the workspace. Choose another output.", file=str(output)
            )
