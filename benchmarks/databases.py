"""Throwaway workspaces on a PostgreSQL server."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL

from db.databases import server_at
from db.link import Link, parse_url


@contextmanager
def scratch_database(server: str) -> Iterator[URL]:
    """The URL of a new schema, which is dropped afterwards."""
    url, schema = parse_url(server), f"scratch_{uuid.uuid4().hex}"
    engine = server_at(url).engine
    with engine.begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    try:
        yield url.update_query_dict({"options": f"-csearch_path={schema}"})
    finally:
        with engine.begin() as connection:
            connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
        engine.dispose()


def put_on(url: URL, folder: Path) -> Path:
    """Whoever opens the new `folder` makes a workspace in that database."""
    folder.mkdir(parents=True)
    Link(url).save(folder)
    return folder
