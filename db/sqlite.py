"""The default database: one file in the workspace's folder."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Table, create_engine, event, insert
from sqlalchemy.exc import DatabaseError

from core.messages import Message, OutageError
from core.storage import DATABASE, LINK
from db.columns import compact_json


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, not the driver
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
    )


def is_damage(error: DatabaseError) -> bool:
    """As against a database that is only locked, read-only or out of room."""
    return getattr(error.orig, "sqlite_errorname", "").startswith(
        ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    )


class SQLite:
    """A `db.databases.Database`."""

    def __init__(self, folder: Path) -> None:
        self.name = str(folder / DATABASE)
        self._link, self._trainer_lock = folder / LINK, folder / "trainer.lock"
        self.engine = create_engine(
            URL.create("sqlite", database=self.name),
            connect_args={"timeout": 60},
            json_serializer=compact_json,
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", self._begin)

    def _begin(self, connection: Connection) -> None:
        # A writer takes the lock at once. One that read first could not wait for it, and would
        # fail with "database is locked".
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
        # A move leaves the link while it holds that lock, so no writer can miss it.
        if self._link.exists():
            connection.exec_driver_sql("ROLLBACK")
            raise OutageError(Message("The workspace has moved to PostgreSQL. Restart FinSieve."))

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.engine.execution_options(writes=True).connect() as connection:
            # SQLite alters a table by copying and dropping it, and the drop would cascade.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
            with connection.begin():
                yield connection

    def snapshot(self, path: Path) -> None:
        with (
            closing(sqlite3.connect(self.name, timeout=60)) as live,
            closing(sqlite3.connect(path)) as copy,
        ):
            copy.execute("PRAGMA journal_mode = OFF")
            live.backup(copy)

    @staticmethod
    def load(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        with closing(connection.connection.cursor()) as cursor:
            cursor.executemany(str(insert(table).compile(connection)), rows)  # type: ignore[arg-type]

    def last_id(self, connection: Connection, table: Table) -> int:
        counter = "SELECT seq FROM sqlite_sequence WHERE name = ?", (table.name,)
        return connection.exec_driver_sql(*counter).scalar() or 0

    def reserve_ids(self, connection: Connection, table: Table, last: int) -> None:
        counter = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
        connection.exec_driver_sql(counter, (last, table.name))

    def refresh_statistics(self) -> None:
        """The queries are written for the plans that SQLite makes without any."""

    def is_sound(self, *, thorough: bool = False) -> bool:
        check = "integrity_check" if thorough else "quick_check"
        try:
            with self.engine.begin() as connection:
                return connection.exec_driver_sql(f"PRAGMA {check}").scalar() == "ok"
        except DatabaseError as error:
            if is_damage(error):
                return False
            raise

    def sole_trainer(self, on_loss: Callable[[], object]) -> AbstractContextManager[object]:
        return FileLock(self._trainer_lock)

    def has_trainer(self) -> bool:
        try:
            with FileLock(self._trainer_lock, timeout=0):
                return False
        except Timeout:
            return True
