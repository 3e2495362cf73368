"""Throwaway workspaces on a PostgreSQL server, and the size of a database."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL

from db.databases import server_at
from db.link import Link, parse_url
from db.workspace import Workspace

_SIZE = {
    "sqlite": "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
    "postgresql": "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    " WHERE schemaname = current_schema()",
}


@contextmanager
def scratch_database(server: str) -> Iterator[URL]:
    """The URL of a new schema, which is dropped afterwards."""
    url, schema = parse_url(server), f"scratch_{uuid.uuid4().hex}"
    engine = server_at(url).engine
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    try:
        yield url.update_query_dict(
            {"options": f"-csearch_path={schema}", "application_name": schema}
        )
    finally:
        with engine.begin() as connection:
            connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
        engine.dispose()


def put_on(url: URL, folder: Path) -> Path:
    """Whoever opens the new `folder` makes a workspace in that database."""
    folder.mkdir(parents=True)
    Link(url).save(folder)
    return folder


def stored_bytes(workspace: Workspace) -> int:
    """Tables and indexes, without the write-ahead log."""
    with workspace.reading() as connection:
        return int(connection.exec_driver_sql(_SIZE[workspace.engine.name]).scalar_one())
