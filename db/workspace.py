"""A workspace: one folder with the database, the models, the caches and the logs."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event

from core.messages import FinSieveError
from core.storage import DATABASE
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


class Workspace:
    def __init__(self, folder: Path) -> None:
        """Open the workspace in `folder`, making or migrating it if need be."""
        self.folder = folder.resolve()
        self.models = self.folder / "models"
        self.cache = self.folder / "cache"
        self.logs = self.folder / "logs"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for part in (self.models, self.cache, self.logs):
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
            with self.reading() as connection:
                revision = revision_of(connection)
            if revision != REVISIONS[-1]:
                with self.writing() as connection:
                    upgrade(connection)

    def reading(self) -> AbstractContextManager[Connection]:
        """One snapshot of the database. It blocks nobody."""
        return self.engine.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        """One transaction. Keep it short: a reviewer's save waits for it."""
        return self._writer.begin()
