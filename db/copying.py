"""Copy rows between two databases of one format. One of them is always a SQLite file."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    URL,
    Connection,
    DateTime,
    Dialect,
    MetaData,
    NullPool,
    Table,
    Text,
    TypeDecorator,
    create_engine,
    event,
    select,
)

from db.migrate import revision_of, upgrade
from db.sqlite import SQLite


class _JsonText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_result_value(self, value: object, dialect: Dialect) -> str | None:
        return None if value is None else str(value)  # SQLite keeps a bare number as a number


class _TimeText(TypeDecorator[str]):
    impl = DateTime
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> str | None:
        return value.isoformat(" ", "microseconds") if value else None


def stored_tables(file: Connection) -> list[Table]:
    """A SQLite file's tables, owners first, typed to read values that either database takes.

    They are reflected, so that a backup from before an upgrade has its own format's tables.
    """
    found = MetaData()

    @event.listens_for(found, "column_reflect")
    def as_text(_: object, __: Table, column: dict[str, Any]) -> None:
        for stored, plain in ((JSON, _JsonText), (DateTime, _TimeText)):
            if isinstance(column["type"], stored):
                column["type"] = plain()

    found.reflect(file, only=lambda name, _: name != "alembic_version")
    return found.sorted_tables


def rows_of(
    connection: Connection, table: Table, columns: Sequence[Any] = ()
) -> Iterator[Sequence[Any]]:
    """Every row in the order of the key, without holding them all."""
    query = select(*columns or table.c).order_by(*table.primary_key)
    with connection.execute(query.execution_options(yield_per=500)) as rows:
        yield from rows


def copy_to_file(source: Connection, path: Path) -> None:
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
    with engine.begin() as file:
        file.exec_driver_sql("PRAGMA journal_mode = OFF")
        file.exec_driver_sql("PRAGMA synchronous = OFF")
        upgrade(file, revision_of(source) or "head")
        for table in stored_tables(file):
            file.execute(table.delete())
            SQLite.load(file, table, rows_of(source, table))
