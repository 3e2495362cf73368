import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

import pytest

from core.formats.source import Reading, Source
from core.labels import Task
from core.messages import FinSieveError
from core.schema import starter_schema
from core.storage import DATABASE, drafted
from db import jobs
from db.archives import MANIFEST, Occasion, keep_backup, list_backups
from db.deleting import delete_import, list_imports
from db.importing import import_file
from db.models import active_versions
from db.opening import open_workspace
from db.restoring import restore
from db.review import review
from db.settings import load_settings, set_currency
from db.upkeep import back_up, back_up_daily, kept_up
from tests.support.running import eventually, finsieve
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import add, states, suggest


@pytest.fixture
def filled(workspace):
    for model in workspace.models.glob("*-starter-*"):  # megabytes that only slow each backup
        shutil.rmtree(model)
    add(workspace, "a.jsonl", json_lines(ccks_records(event_examples(3))))
    review(workspace, states(workspace)[0], [])
    set_currency(workspace, "twd")
    return workspace


def texts(workspace):
    return [(one.text, one.decided) for one in states(workspace)]


def test_a_backup_brings_labels_settings_and_models_to_a_new_place(filled, tmp_path):
    finsieve("backup", "-o", tmp_path / "saved.zip")
    finsieve("restore", tmp_path / "saved.zip", "--workspace", tmp_path / "new")
    new = open_workspace(tmp_path / "new")
    assert states(new) == states(filled)
    assert load_settings(new).currency == "TWD"
    assert active_versions(new)[Task.EVENTS].model.path == new.models / "events-tiny"
    suggest(new)
    assert all(one.suggested for one in states(new))


def test_a_restore_keeps_what_it_replaces_and_never_reuses_an_id(filled):
    saved, before = back_up(filled), states(filled)
    add(filled, "b.txt", "乙公司停牌。")
    tab, later = states(filled)[-1], texts(filled)
    training = jobs.request_training(filled, Task.EVENTS)
    replaced = restore(filled.folder, saved).replaced
    assert states(filled) == before
    assert not jobs.get_job(filled, training).is_open
    assert [job.kind for job in jobs.open_jobs(filled)] == ["suggest"]
    add(filled, "c.txt", "丙公司停牌。")
    with pytest.raises(FinSieveError, match="no longer in the workspace"):
        review(filled, tab, [])
    restore(filled.folder, replaced)
    assert texts(filled) == later


def test_another_workspaces_ids_are_not_taken_for_this_ones(filled, tmp_path):
    other = open_workspace(tmp_path / "other")
    add(other, "b.txt", "乙公司停牌。")
    review(other, states(other)[0], [])
    (tab,) = states(other)
    restore(other.folder, back_up(filled))
    assert texts(other) == texts(filled)
    with pytest.raises(FinSieveError, match="no longer in the workspace"):
        review(other, tab, [])
    with other.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []
        previous = (
            "SELECT d.passage_id - p.passage_id"
            " FROM decisions d JOIN decisions p ON p.id = d.previous_id"
        )
        assert connection.exec_driver_sql(previous).all() == [(0,)]


def test_a_backup_made_during_an_import_restores_all_of_it(filled, tmp_path):
    def save(stage, done, total):
        if done == 1 and stage.template.startswith("Storing"):
            back_up(filled, tmp_path / "saved.zip")

    source = Source("b.txt", "".join(f"第{n}家公司停牌。" for n in range(900)).encode())
    import_file(filled, source, Reading(starter_schema()), save)
    restore(tmp_path / "new", tmp_path / "saved.zip")
    assert texts(open_workspace(tmp_path / "new")) == texts(filled)


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {one: archive.read(one) for one in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for one, data in members.items():
            if (data := change(data) if one == name else data) is not None:
                archive.writestr(one, data)


def of_a_newer_release(data):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data[:18] + b"\1\1" + data[20:])  # memory has no write-ahead log
        database.executescript("UPDATE alembic_version SET version_num = '9999'")
        return database.serialize()


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "is damaged"),
        (lambda path: path.write_text("id,text"), "not a FinSieve backup"),
        (lambda path: rewritten(path, MANIFEST, lambda _: None), "not a FinSieve backup"),
        (lambda path: rewritten(path, DATABASE, lambda data: data[:-9000]), "is damaged"),
        (lambda path: rewritten(path, DATABASE, lambda _: b""), "is damaged"),
        (lambda path: rewritten(path, DATABASE, of_a_newer_release), "newer FinSieve"),
        (lambda path: rewritten(path, MANIFEST, lambda _: b'{"format": 99}'), "newer FinSieve"),
        (lambda path: path.unlink(), "There is no backup"),
    ],
)
def test_a_bad_archive_is_refused_and_changes_nothing(filled, tmp_path, spoil, fault):
    path = back_up(filled, tmp_path / "saved.zip")
    add(filled, "b.txt", "乙公司停牌。")
    before = states(filled)
    spoil(path)
    with pytest.raises(FinSieveError, match=fault):
        restore(filled.folder, path)
    assert states(filled) == before
    assert list(filled.backups.iterdir()) == []


@pytest.mark.sqlite
def test_a_damaged_database_is_named_and_can_be_restored(filled):
    before, saved = texts(filled), keep_backup(filled.folder, Occasion.DAILY)
    filled.engine.dispose()
    (filled.folder / DATABASE).write_bytes(b"rubbish" * 1000)
    with pytest.raises(FinSieveError, match="Run `finsieve restore`"):
        open_workspace(filled.folder)
    aside = restore(filled.folder, saved).replaced
    assert texts(open_workspace(filled.folder)) == before
    assert (aside / DATABASE).read_bytes().startswith(b"rubbish")


def test_one_backup_a_day_and_seven_kept_with_each_model_once(filled):
    mine = back_up(filled)
    shutil.copytree(filled.models / "events-tiny", filled.models / "events-old")
    for day in range(1, 9):
        back_up_daily(filled)
        back_up_daily(filled)
        (today,) = [
            one.path
            for one in list_backups(filled.folder)[:2]
            if one.occasion == "daily" and one.made.year > 2020
        ]
        today.rename(today.with_name(f"{datetime(2020, 1, day):%Y-%m-%d-%H%M%S-%f}_daily.zip"))
        if day == 1:
            shutil.rmtree(filled.models / "events-old")
            copied = (filled.backups / "models/events-tiny/model.json").stat().st_ctime_ns
        assert (filled.backups / "models/events-old").exists() == (day < 8)
    assert [one.made.day for one in list_backups(filled.folder)[1:]] == [8, 7, 6, 5, 4, 3, 2]
    assert mine.exists()
    assert (filled.backups / "models/events-tiny/model.json").stat().st_ctime_ns == copied


def test_an_automatic_backup_finds_its_models_or_falls_back_on_the_starter(filled, tmp_path):
    saved = keep_backup(filled.folder, Occasion.DAILY)
    assert restore(tmp_path / "near", saved).lost_models == []
    carried = shutil.copy(saved, tmp_path / "carried.zip")
    assert set(restore(tmp_path / "far", carried).lost_models) == set(Task)
    far = open_workspace(tmp_path / "far")
    assert texts(far) == texts(filled)
    assert all(one.model.manifest for one in active_versions(far).values())


def test_the_app_and_an_import_command_make_the_days_backup(filled, tmp_path):
    with kept_up(filled, every=0.01):
        (made,) = eventually(lambda: list_backups(filled.folder))
    made.path.unlink()
    (tmp_path / "b.txt").write_text("乙公司停牌。", encoding="utf-8")
    finsieve("import", tmp_path / "b.txt")
    assert [one.occasion for one in list_backups(filled.folder)] == ["daily"]


def test_opening_clears_what_the_dead_left_and_spares_the_living(filled):
    for name in (".dead.0123abcd.part", "export-dead", "export-live"):
        (filled.cache / name).mkdir()
    (filled.cache / ".dead.0123abcd.part-lock").touch()
    os.utime(filled.cache / "export-dead", (0, 0))
    with drafted(filled.cache / "live") as draft:
        draft.touch()
        open_workspace(filled.folder)
        assert draft.exists()
    assert [one.name for one in filled.cache.iterdir()] == ["export-live"]


def test_deleting_counts_the_decisions_and_can_be_taken_back(filled):
    add(filled, "b.txt", "乙公司停牌。")
    before, doomed = texts(filled), json.loads(finsieve("imports", "list", "--json").stdout)[1]
    refusal = finsieve("imports", "delete", doomed["id"], status=1, input="").stderr
    assert "3 documents and 4 decisions, of which 1 were made here and 3 came from" in refusal
    assert texts(filled) == before
    finsieve("imports", "delete", doomed["id"], "--yes")
    assert texts(filled) == before[3:]
    restore(filled.folder, list_backups(filled.folder)[0].path)
    assert texts(filled) == before


def test_a_decision_made_after_the_question_stops_the_deletion(filled):
    (asked,) = list_imports(filled)
    review(filled, states(filled)[1], [])
    with pytest.raises(FinSieveError, match="now has 5 decisions"):
        delete_import(filled, asked)
    assert len(states(filled)) == 3
