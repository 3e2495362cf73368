"""A team's database. Its locks are the server's, so they hold across machines."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from psycopg import errors
from sqlalchemy import URL, Connection, Table, create_engine, event, func, select, text
from sqlalchemy.engine import ExceptionContext

from core.messages import FinSieveError, Message, OutageError
from db.columns import compact_json
from db.copying import copy_to_file
from db.postgres_dialect import DRIVER, adapt_text

# An advisory lock has two keys. The schema's makes room for several workspaces in one database.
_WRITER, _TRAINER = 0x46530001, 0x46530002
_SCHEMA = "(SELECT oid::int FROM pg_namespace WHERE nspname = current_schema())"
# A client whose network has failed notices in 15 s, and the server frees its locks in 30.
_CLIENT = {
    "connect_timeout": "10",
    "keepalives_idle": "5",
    "keepalives_interval": "5",
    "tcp_user_timeout": "15000",
    "application_name": "finsieve",
}
_SESSION = """
    SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 30000; SET lock_timeout = '60s';
    SET jit = off; SET random_page_cost = 1.1
"""
_GROWN = f"""
    SELECT oid::regclass::text FROM pg_class WHERE relnamespace = {_SCHEMA} AND relkind = 'r'
    AND pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + 8
"""
_TRAINER_LIVES = f"""
    SELECT count(*) > 0 FROM pg_locks JOIN pg_database ON pg_database.oid = database
    WHERE datname = current_database() AND locktype = 'advisory' AND granted
    AND classid = {_TRAINER} AND objid = {_SCHEMA}
"""
_NOT_OUR_FAULT = (
    errors.OperationalError,
    errors.InsufficientPrivilege,
    errors.InvalidSchemaName,
    errors.ReadOnlySqlTransaction,
)


def _begin(connection: Connection) -> None:
    # A writer reads committed rows, so it sees all that was written while it waited for the lock.
    connection.exec_driver_sql(
        f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_WRITER}, {_SCHEMA})"
        if connection.get_execution_options().get("writes")
        else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    )


class PostgreSQL:
    """A `db.databases.Database`."""

    def __init__(self, url: URL) -> None:
        self.name = str(URL.create("postgresql", url.username, None, *url[3:6]))
        self.engine = create_engine(
            url.set(drivername=DRIVER, query={**_CLIENT, **url.query, "client_encoding": "utf8"}),
            # `_begin` opens transactions. A prepared plan would outlive the size it was made for.
            connect_args={"autocommit": True, "prepare_threshold": None},
            json_serializer=compact_json,
            use_native_hstore=False,
            pool_pre_ping=True,
            pool_size=10,
            max_overflow=-1,
        )
        event.listen(self.engine, "connect", self._configure)
        event.listen(self.engine, "begin", _begin)
        event.listen(self.engine, "handle_error", self._explain)

    def _configure(self, connection: "psycopg.Connection[Any]", _: object) -> None:
        if connection.info.parameter_status("server_encoding") != "UTF8":
            raise FinSieveError(
                "{database} cannot hold every character. Create it with the encoding UTF8.",
                database=self.name,
            )
        adapt_text(connection.adapters)
        connection.execute(_SESSION)

    def _outage(self, error: BaseException) -> OutageError:
        reason = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:")
        return OutageError(
            Message(
                "The database {database} cannot be used: {reason}.",
                database=self.name,
                reason=reason.strip(" ."),
            )
        )

    def _explain(self, context: ExceptionContext) -> OutageError | None:
        error = context.original_exception
        refused = context.connection is None and isinstance(error, psycopg.Error)
        if not context.is_pre_ping and (refused or isinstance(error, _NOT_OUR_FAULT)):
            return self._outage(error)
        return None

    def migrating(self) -> AbstractContextManager[Connection]:
        return self.engine.execution_options(writes=True).begin()

    def snapshot(self, path: Path) -> None:
        with self.engine.begin() as connection:
            copy_to_file(connection, path)

    def load(self, connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        quote = connection.dialect.identifier_preparer.quote
        command = f"COPY {quote(table.name)} ({', '.join(map(quote, table.c.keys()))}) FROM STDIN"
        try:
            with closing(connection.connection.cursor()) as cursor, cursor.copy(command) as copy:
                for row in rows:
                    copy.write_row(row)
        except psycopg.Error as error:
            raise self._outage(error) from error

    def _sequence(self, table: Table) -> Any:
        return func.pg_get_serial_sequence(table.name, "id" if "id" in table.c else None)

    def last_id(self, connection: Connection, table: Table) -> int:
        return connection.scalar(select(func.pg_sequence_last_value(self._sequence(table)))) or 0

    def reserve_ids(self, connection: Connection, table: Table, last: int) -> None:
        if last > self.last_id(connection, table):
            connection.execute(select(func.setval(self._sequence(table), last)))

    def refresh_statistics(self) -> None:
        """Autovacuum would, but only after a minute of plans made for empty tables."""
        with self.engine.begin() as connection:
            grown = connection.scalars(text(_GROWN)).all()
        for table in grown:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {table}")

    def is_sound(self, *, thorough: bool = False) -> bool:
        return True

    @contextmanager
    def sole_trainer(self, on_loss: Callable[[], object]) -> Iterator[None]:
        """The lock lasts as long as one connection, which a thread watches."""
        connection, done = self.engine.connect(), threading.Event()

        def ask(query: str) -> object:
            with connection.begin():
                return connection.scalar(text(query))

        def watch() -> None:
            with suppress(Exception):
                while not done.wait(0.5):
                    ask("SELECT 1")
            if not done.is_set():
                on_loss()

        with connection:
            connection.detach()
            while not ask(f"SELECT pg_try_advisory_lock({_TRAINER}, {_SCHEMA})"):
                time.sleep(1)
            watcher = threading.Thread(target=watch, name="trainer's lock", daemon=True)
            watcher.start()
            try:
                yield
            finally:
                done.set()
                watcher.join()

    def has_trainer(self) -> bool:
        with self.engine.begin() as connection:
            return bool(connection.scalar(text(_TRAINER_LIVES)))
