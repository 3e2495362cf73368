"""What SQLite and PostgreSQL each do in their own way. All other code is the same for both."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import URL, Connection, Engine, Table

from core.messages import FinSieveError
from db.link import read_link
from db.sqlite import SQLite


class Database(Protocol):
    # A transaction reads one snapshot. With the option `writes`, it runs alone among writers.
    engine: Engine
    name: str  # safe to show

    def migrating(self) -> AbstractContextManager[Connection]:
        """A write transaction in which tables may be altered."""

    def snapshot(self, path: Path) -> None:
        """Write a SQLite file of everything, while others go on working."""

    def load(self, connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
        """Insert many rows from `db.copying`, ids and all."""

    def last_id(self, connection: Connection, table: Table) -> int:
        """The highest id ever given out, though its row may be gone. 0 if the table has none."""

    def reserve_ids(self, connection: Connection, table: Table, last: int) -> None:
        """No id up to `last` will be given out."""

    def refresh_statistics(self) -> None:
        """Tell the planner of tables that have grown. Cheap when none has."""

    def is_sound(self, *, thorough: bool = False) -> bool:
        """False if the database is a damaged file."""

    def sole_trainer(self, on_loss: Callable[[], object]) -> AbstractContextManager[object]:
        """Wait until no other process is the trainer. `on_loss` is called if another may be."""

    def has_trainer(self) -> bool:
        """Whether a living process is within `sole_trainer`."""


def server_at(url: URL) -> Database:
    try:
        from db.postgres import PostgreSQL
    except ImportError as error:
        raise FinSieveError(
            'PostgreSQL needs its driver. Run in the clone: pip install ".[postgres]"'
        ) from error
    return PostgreSQL(url)


def database_of(folder: Path) -> Database:
    link = read_link(folder)
    return server_at(link.url) if link else SQLite(folder)
