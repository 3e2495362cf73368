"""A backup that release 0.1.0 made, of invented text and tiny models, beside its own exports.

Never change these files; add a folder for a later release.
"""

import zipfile
from pathlib import Path

from benchmarks.databases import put_on
from core.labels import Task
from db.archives import list_backups
from db.copying import rows_of, stored_tables
from db.databases import server_at
from db.exploring import Findings, Search
from db.filters import Filter
from db.migrate import upgrade
from db.models import active_versions
from db.opening import open_workspace
from db.restoring import restore
from db.review import review
from db.settings import load_settings
from db.sqlite import SQLite
from db.tables import suggestions
from db.workspace import Workspace
from tests.support.stored import add, csv_rows, exported, states, suggest

RELEASED = Path(__file__).parent / "released" / "0.1.0"


def assert_exports_as_then(workspace, but=("ref",)):
    for name in ("events-csv", "numerals-csv"):
        then = csv_rows(RELEASED / f"{name}.csv")
        now = csv_rows(exported(workspace, name, with_suggestions=True))
        columns = [column for column in then[0] if column not in but]
        assert [[row[one] for one in columns] for row in now] == [
            [row[one] for one in columns] for row in then
        ]


def assert_whole(workspace):
    assert_exports_as_then(workspace)
    assert [(one.origin, one.flag) for one in states(workspace)[1:6]] == [
        ("import", None),
        ("review", None),
        ("review", None),
        (None, "再看"),
        (None, None),
    ]
    assert load_settings(workspace).currency == "TWD"
    assert Findings(workspace, Search(Filter(Task.NUMERALS))).count() == 7
    assert active_versions(workspace)[Task.EVENTS].model.path.name == "events-tiny"


def unpacked(folder):
    with zipfile.ZipFile(RELEASED / "backup.zip") as archive:
        archive.extractall(folder)
    return folder


def test_its_workspace_opens_whole(tmp_path):
    assert_whole(open_workspace(unpacked(tmp_path / "old")))


def test_its_backup_restores_whole_and_its_models_suggest_as_they_did(workspace_folder):
    assert restore(workspace_folder, RELEASED / "backup.zip").lost_models == []
    workspace = open_workspace(workspace_folder)
    assert_whole(workspace)
    with workspace.writing() as connection:
        connection.execute(suggestions.delete())
    suggest(workspace)
    assert_exports_as_then(workspace, but=("confidence", "ref"))
    assert review(workspace, states(workspace)[-1], []).origin == "review"


def test_a_sheet_that_it_exported_can_still_be_edited_and_brought_back(workspace_folder):
    restore(workspace_folder, RELEASED / "backup.zip")
    workspace, sheet = Workspace(workspace_folder), (RELEASED / "events-csv.csv").read_bytes()
    assert add(workspace, "edited.csv", sheet.replace(b"suggested", b"accepted", 1)).labelled == 1
    assert [event.type for event in states(workspace)[4].decided.events] == ["中标"]


def test_its_format_is_backed_up_and_upgraded_on_postgresql(postgres, tmp_path):
    server, file = server_at(postgres), SQLite(unpacked(tmp_path / "old"))
    with file.engine.begin() as source, server.migrating() as target:
        upgrade(target, "0002")
        for table in stored_tables(source):
            server.load(target, table, rows_of(source, table))
    folder = put_on(postgres, tmp_path / "served")
    (tmp_path / "old/models").rename(folder / "models")
    assert_whole(Workspace(folder))
    (saved,) = list_backups(folder)
    assert saved.occasion == "before-upgrade"
    restore(tmp_path / "new", saved.path)
    assert_whole(Workspace(tmp_path / "new"))
