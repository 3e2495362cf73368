"""Move a workspace from SQLite to PostgreSQL, and connect other folders to it there."""

from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from sqlalchemy import Connection, Table, inspect

from core.messages import FinSieveError, Message
from core.progress import Progress, silent
from core.storage import DATABASE, LINK, MODELS, write_faults_named
from db.archives import copy_model, model_folders
from db.copying import rows_of, stored_tables
from db.databases import server_at
from db.link import Link, read_link
from db.migrate import upgrade
from db.opening import open_workspace
from db.summary import has_passages
from db.tables import model_versions
from db.workspace import Workspace


def move(folder: Path, link: Link, progress: Progress = silent) -> int:
    """Copy and compare every row, then link the folder. Returns the number of rows.

    SQLite's write lock is held until the link is there, and the copy is one transaction. So
    whenever this stops, all that was ever saved is in the database that the folder names.
    """
    if (folder / LINK).exists():
        raise FinSieveError("{folder} is on PostgreSQL already.", folder=str(folder))
    server, workspace, count = server_at(link.url), open_workspace(folder), 0
    with workspace.writing() as source:
        with server.migrating() as target:
            if inspect(target).get_table_names():
                raise FinSieveError(
                    "{database} is not empty. Name an empty database, or use `finsieve database"
                    " connect` to work in this one. Nothing was changed.",
                    database=server.name,
                )
            if link.models:
                with write_faults_named(link.models):
                    for model in model_folders(workspace.models):
                        copy_model(model, link.models)
            upgrade(target)
            tables = stored_tables(source)
            for done, table in enumerate(tables):
                progress(Message("Copying and checking the tables"), done, len(tables))
                server.load(target, table, rows_of(source, table))
                server.reserve_ids(target, table, workspace.database.last_id(source, table))
                count += _compared(source, target, table)
        link.save(folder)
    server.refresh_statistics()
    server.engine.dispose()
    workspace.engine.dispose()
    return count


def _compared(source: Connection, target: Connection, table: Table) -> int:
    count = 0
    for original, copy in zip_longest(rows_of(source, table), rows_of(target, table)):
        count += 1
        if original != copy:
            raise FinSieveError(
                "Row {row} of {table} did not arrive unchanged, so the workspace stays on SQLite.",
                row=count,
                table=table.name,
            )
    return count


def connect(folder: Path, link: Link) -> None:
    """Link a folder to a workspace that is on a server already, or change its link."""
    with suppress(FinSieveError):  # an unreadable link is what this command mends
        if link.models is None and (old := read_link(folder)):
            link = replace(link, models=old.models)
    if not (folder / LINK).exists() and (folder / DATABASE).exists():
        own = Workspace(folder)
        in_use = has_passages(own)
        own.engine.dispose()
        if in_use:
            raise FinSieveError(
                "{folder} has documents of its own. Name a new folder with --workspace, or bring"
                " them along with `finsieve database move`.",
                folder=str(folder),
            )
    server = server_at(link.url)
    with server.engine.begin() as connection:
        if not inspect(connection).has_table(model_versions.name):
            raise FinSieveError(
                "{database} holds no workspace. `finsieve database move` puts one there.",
                database=server.name,
            )
        active = connection.execute(model_versions.select().where(model_versions.c.active)).all()
    server.engine.dispose()
    models = link.models or folder / MODELS
    if not all((models / version.folder).is_dir() for version in active):
        raise FinSieveError(
            "The workspace's active models are not in {folder}. Name the shared model folder with"
            " --models.",
            folder=str(models),
        )
    with write_faults_named(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    link.save(folder)
