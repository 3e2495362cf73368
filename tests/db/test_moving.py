import json
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.forecasts.figures import Standing
from core.labels import Task
from core.messages import FinSieveError, OutageError
from core.storage import LINK
from db import jobs, moving
from db.acting import acting_as
from db.copying import rows_of
from db.deleting import delete_import, list_imports
from db.forecast_index import companies, read_new_documents
from db.forecasts import reports_on, rule_on
from db.link import Link, read_link
from db.models import active_versions
from db.moving import connect, move
from db.opening import open_workspace
from db.regrouping import catch_up_records
from db.restoring import restore
from db.review import flag, review
from db.settings import change_settings, load_settings
from db.tables import metadata
from db.upkeep import back_up
from db.workspace import Workspace
from tests.support.people import ANALYST, SECOND, handed
from tests.support.records import DEAL, DEAL_MENTIONS, store
from tests.support.running import finsieve
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.servers import address
from tests.support.stored import add, exported, states, suggest


@pytest.fixture
def filled(workspace):
    add(workspace, "a.jsonl", json_lines(ccks_records(event_examples(3))))
    odd = {"id": "\\N", "content": "🚀\ufdd0\\N\t青岚科技收购白鹭精密，\r\n金额7亿元。"}
    add(workspace, "b.jsonl", json.dumps(odd))
    flag(workspace, states(workspace)[0], "再\0看")
    change_settings(workspace, retrain_after=50, currency=None)
    return workspace


def everything(workspace):
    return [states(workspace, task) for task in Task], load_settings(workspace)


def test_a_workspace_moves_whole_and_comes_back_by_a_backup(filled, postgres, tmp_path):
    suggest(filled)
    review(filled, (odd := states(filled)[-1]), odd.suggested)
    add(filled, "gone.txt", "丙公司停牌。")
    gone = states(filled)[-1]
    delete_import(filled, list_imports(filled)[0])
    before, open_jobs = everything(filled), jobs.open_jobs(filled)
    export = exported(filled, "events-table", with_suggestions=True).read_bytes()

    done = finsieve("database", "move", "--models", tmp_path / "shared", input=address(postgres))
    assert "checked each" in done.stdout
    moved = open_workspace(filled.folder)
    assert moved.engine.name == "postgresql"
    assert (everything(moved), jobs.open_jobs(moved)) == (before, open_jobs)
    assert exported(moved, "events-table", with_suggestions=True).read_bytes() == export
    assert active_versions(moved)[Task.EVENTS].model.path == tmp_path / "shared/events-tiny"

    saved = back_up(moved)
    assert restore(tmp_path / "laptop", saved).lost_models == []
    assert everything(Workspace(tmp_path / "laptop")) == before

    add(moved, "new.txt", "丁公司停牌。")
    assert states(moved)[-1].id > gone.id
    with pytest.raises(FinSieveError, match="on PostgreSQL already"):
        move(filled.folder, Link(postgres))


def test_every_table_arrives_and_reads_as_it_did(workspace, postgres):
    told = "公司为子公司岳辰机械提供{}万元担保。"
    forecast = "我们预计松澜电子2025年营业收入为12亿元。"
    stories = {DEAL: DEAL_MENTIONS, told.format(800): [], "更正公告\n" + told.format(880): []}
    store(workspace, stories | {forecast: []}, "岳辰股份")
    catch_up_records(workspace)
    read_new_documents(workspace)
    (report,) = reports_on(workspace, companies(workspace)[0].key)
    change_settings(workspace, double_review=100)
    with acting_as(ANALYST):
        rule_on(workspace, report, report.figures[0], Standing.ACCEPTED)
        review(workspace, states(workspace)[0], [])
    handed(workspace, SECOND)

    def contents(workspace):
        with workspace.reading() as connection:
            return {name: list(rows_of(connection, one)) for name, one in metadata.tables.items()}

    before = contents(workspace)
    assert all(before[name] for name in ("corrections", "figure_decisions", "holds", "standings"))
    assert move(workspace.folder, Link(postgres)) == sum(map(len, before.values()))
    moved = Workspace(workspace.folder)
    assert contents(moved) == before
    with acting_as(SECOND):  # no new row takes an id that came along
        (report,) = reports_on(moved, companies(moved)[0].key)
        rule_on(moved, report, report.figures[0], Standing.DISMISSED)
        review(moved, handed(moved, SECOND)[0], [])
    assert len(contents(moved)["decisions"]) == len(before["decisions"]) + 1


def test_a_save_that_waited_for_the_move_is_turned_away_and_can_be_sent_again(filled, postgres):
    tab, copying = states(filled)[-1], threading.Event()
    with ThreadPoolExecutor() as pool:
        moved = pool.submit(move, filled.folder, Link(postgres), lambda *_: copying.set())
        assert copying.wait(30)
        with pytest.raises(OutageError, match="has moved"):
            review(filled, tab, [])
        assert moved.result()
    assert review(Workspace(filled.folder), tab, []).origin == "review"


def test_a_killed_move_changes_nothing_and_can_be_run_again(filled, postgres):
    def die(stage, done, total):
        if done == total - 1:
            os.kill(os.getpid(), signal.SIGKILL)

    before = everything(filled)
    filled.engine.dispose()
    process = multiprocessing.get_context("fork").Process(
        target=move, args=(filled.folder, Link(postgres), die)
    )
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert everything(filled) == before
    move(filled.folder, Link(postgres))
    assert everything(Workspace(filled.folder)) == before


def test_a_copy_that_differs_is_not_used(filled, postgres, monkeypatch):
    def upgrade(connection, original=moving.upgrade):
        original(connection)
        connection.exec_driver_sql("INSERT INTO settings VALUES ('zone', '0')")

    monkeypatch.setattr(moving, "upgrade", upgrade)
    with pytest.raises(FinSieveError, match="Row 3 of settings did not arrive unchanged"):
        move(filled.folder, Link(postgres))
    assert read_link(filled.folder) is None


def test_moving_and_connecting_hide_and_overwrite_nothing(filled, postgres, tmp_path):
    other, shared = tmp_path / "other", Link(postgres, tmp_path / "shared")
    with pytest.raises(FinSieveError, match="holds no workspace"):
        connect(other, shared)
    move(tmp_path / "first", shared)
    with pytest.raises(FinSieveError, match="is not empty"):
        move(filled.folder, shared)
    with pytest.raises(FinSieveError, match="documents of its own"):
        connect(filled.folder, shared)
    with pytest.raises(FinSieveError, match="active models are not in"):
        connect(other, Link(postgres))
    assert len(states(filled)) == 4 and not other.exists()

    connect(other, shared)
    connect(other, Link(postgres))  # as after a change of password
    assert Workspace(other).models == shared.models
    (other / LINK).write_text("{")
    with pytest.raises(FinSieveError, match="database connect"):
        Workspace(other)
    connect(other, shared)
    shared.models.rename(tmp_path / "unmounted")
    with pytest.raises(FinSieveError, match="Is it mounted"):
        Workspace(other)
