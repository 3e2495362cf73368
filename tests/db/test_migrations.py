"""What users stored opens whole in every later release."""

import importlib
import pkgutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import create_engine

import db
from core.labels import Argument, Event, Labelling, Numeral, Task
from core.messages import FinSieveError
from core.spans import Span
from core.storage import DATABASE
from db import workspace as workspace_module
from db.archives import list_backups
from db.migrate import REVISIONS, revision_of, upgrade
from db.restoring import restore
from db.settings import load_settings
from db.tables import metadata
from db.workspace import Workspace
from tests.support.stored import csv_rows, exported, states

# Rows as the first release wrote them. Never change these; add others for a later format.
FIRST_RELEASE = """
INSERT INTO settings VALUES ('currency', '"TWD"');
INSERT INTO imports (id, name, columns, options, finished, created_at)
VALUES (1, 'a.csv', '["代码"]', '{}', 1, '2026-01-05 08:00:00.000000');
INSERT INTO documents (id, import_id, fingerprint, record_id, source, columns, text)
VALUES (1, 1, 'd0000000000000001', 'r1', 'a.csv', '{"代码":"000001"}', '甲收购乙，3元');
INSERT INTO passages (id, document_id, start, "end", page, tabular, text_hash, text)
VALUES (1, 1, 0, 7, 2, 0, 1, '甲收购乙，3元');
INSERT INTO model_versions (id, task, recipe, folder, active, report, created_at)
VALUES (1, 'numerals', 'quick', 'numerals-1', 0, '{}', '2026-01-05 08:00:00.000000');
INSERT INTO suggestions (passage_id, task, model_version_id, confidence, doubt, kinds, labels)
VALUES (1, 'numerals', 1, 0.9, 0.1, char(10) || 'numeral' || char(10),
  '[{"span":[5,6],"category":"money","claim":true,"confidence":0.9,"status":"suggested"}]');
INSERT INTO decisions
  (id, passage_id, task, action, origin, offered, accepted, flag, covers, labels, created_at)
VALUES (1, 1, 'events', 'review', 'review', 0, 0, '再看', char(10) || '收购' || char(10),
  '[{"type":"收购","trigger":[1,3],"arguments":[{"role":"sub-org","span":[0,1]}],"status":"added"}]',
  '2026-01-05 08:01:00.000000');
INSERT INTO standings (passage_id, task, decision_id) VALUES (1, 'events', 1);
"""


@pytest.fixture
def old(tmp_path):
    workspace_folder = tmp_path / "old"
    workspace_folder.mkdir()
    engine = create_engine(f"sqlite:///{workspace_folder / DATABASE}")
    with engine.begin() as connection:
        upgrade(connection, "0001")
    engine.dispose()
    with closing(sqlite3.connect(workspace_folder / DATABASE)) as database:
        database.executescript(FIRST_RELEASE)
    return workspace_folder


def assert_whole(workspace):
    (state,) = states(workspace)
    event = Event("收购", Span(1, 3), (Argument("sub-org", Span(0, 1)),))
    assert (state.decided, state.flag) == (Labelling((event,), frozenset({"收购"})), "再看")
    assert states(workspace, Task.NUMERALS)[0].suggested == (Numeral(Span(5, 6), "money", True),)
    (row,) = csv_rows(exported(workspace, "events-table"))
    assert (row["id"], row["代码"], row["page"], row["status"]) == ("r1", "000001", "2", "added")
    assert load_settings(workspace).currency == "TWD"


def test_the_migrations_make_exactly_the_declared_tables(workspace_folder):
    for module in pkgutil.iter_modules(db.__path__):  # any of them may declare a table
        importlib.import_module(f"db.{module.name}")
    with Workspace(workspace_folder).reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_first_format_upgrades_whole_after_a_backup_that_restores(old, tmp_path):
    workspace = Workspace(old)
    assert_whole(workspace)
    with workspace.reading() as connection:
        assert revision_of(connection) == REVISIONS[-1]
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
    (saved,) = list_backups(Workspace(old).folder)
    assert saved.occasion == "before-upgrade"
    restore(tmp_path / "new", saved.path)
    assert_whole(Workspace(tmp_path / "new"))


def test_a_migration_that_rebuilds_a_table_deletes_nothing_below_it(old, monkeypatch):
    def rebuild(connection):
        upgrade(connection)
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("passages", recreate="always"):
            pass

    monkeypatch.setattr(workspace_module, "upgrade", rebuild)
    assert_whole(Workspace(old))


def test_a_failed_migration_changes_nothing(old, monkeypatch):
    def fail(connection):
        upgrade(connection)
        raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(workspace_module, "upgrade", fail)
        Workspace(old)
    assert_whole(Workspace(old))
    assert len(list_backups(old)) == 2


def test_a_workspace_from_a_newer_release_is_refused(old):
    with closing(sqlite3.connect(old / DATABASE)) as database:
        database.executescript("UPDATE alembic_version SET version_num = '9999'")
        before = list(database.iterdump())
        with pytest.raises(FinSieveError, match="saved by a newer FinSieve"):
            Workspace(old)
        assert list(database.iterdump()) == before
