"""What the code takes for granted of either database, and what only a server can do wrong."""

import json
import math
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import exists, func, insert, select, text, update
from sqlalchemy.exc import IntegrityError

from benchmarks.databases import put_on
from core.labels import Task
from core.messages import FinSieveError, OutageError
from core.storage import LINK
from db import jobs
from db.databases import server_at
from db.filters import Filter
from db.link import parse_url
from db.models import get_version
from db.review import flag, review
from db.settings import change_settings, load_settings
from db.tables import decisions, passages
from db.tables import settings as stored
from db.upkeep import back_up, recover
from db.workspace import Workspace
from tests.support.running import finsieve, free_port
from tests.support.servers import address, drop_connections
from tests.support.stored import add, states


@pytest.fixture
def served(postgres, workspace_folder):
    opened = Workspace(put_on(postgres, workspace_folder))
    yield opened
    opened.engine.dispose()


def test_writers_take_turns_and_each_sees_the_last(workspace):
    change_settings(workspace, retrain_after=0)

    def count_up(_):
        with workspace.writing() as connection:
            before = connection.scalar(select(stored.c.value))
            connection.execute(update(stored).values(value=before + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count_up, range(80)))
    assert load_settings(workspace).retrain_after == 80


def test_a_reader_keeps_its_snapshot_and_stops_no_writer(workspace):
    count = select(func.count()).select_from(passages)
    with workspace.reading() as connection:
        assert connection.scalar(count) == 0
        add(workspace, "a.txt", "甲公司停牌。")
        assert connection.scalar(count) == 0
    assert len(states(workspace)) == 1


def test_a_decision_cannot_be_updated(workspace):
    add(workspace, "a.txt", "甲公司停牌。")
    review(workspace, states(workspace)[0], [])
    with pytest.raises(IntegrityError, match="append-only"), workspace.writing() as connection:
        connection.execute(update(decisions).values(flag="再看"))


def test_an_id_of_any_size_is_just_not_found(workspace):
    with pytest.raises(FinSieveError, match="There is no model version"):
        get_version(workspace, 2**40)


def test_a_score_that_is_no_number_is_stored(workspace):
    job_id = jobs.request_training(workspace, Task.EVENTS)
    jobs.update_job(workspace, job_id, curve=[{"loss": math.nan}])
    assert math.isnan(jobs.last_training(workspace, Task.EVENTS).curve[0]["loss"])
    assert jobs.last_training(workspace, Task.NUMERALS) is None


def test_a_nul_can_be_noted_and_searched_for(workspace):
    add(workspace, "a.txt", "甲Ab停牌。")
    flag(workspace, states(workspace)[0], "再\0看")
    assert states(workspace)[0].flag == "再\0看"
    with workspace.reading() as connection:
        for words, count in (("甲aB", 1), ("甲\0", 0)):
            found = select(passages.c.id).where(*Filter(text=words).on_passages())
            assert len(connection.scalars(found).all()) == count


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.text("\0\ufdd0\ufdd1\ufdd2\\\t\n%甲🚀"), min_size=1))
def test_any_text_comes_back_from_the_server(served, names):
    with served.writing() as connection:
        connection.execute(stored.delete())
        connection.execute(insert(stored), [{"name": one, "value": one} for one in names])
        assert dict(connection.execute(select(stored)).all()) == {one: one for one in names}


def test_text_sorts_by_code_point_whatever_the_servers_locale(served):
    names = ["B", "_", "a", "乙", "甲"]
    change_settings(served, **dict.fromkeys(names, 0))
    with served.reading() as connection:
        assert connection.scalars(select(stored.c.name).order_by(stored.c.name)).all() == names


def test_the_planner_learns_of_an_import(served):
    add(served, "a.txt", "".join(f"第{n}家公司停牌。" for n in range(2000)))
    recover(served)
    with served.reading() as connection:
        known = text("SELECT reltuples FROM pg_class WHERE oid = 'passages'::regclass")
        assert connection.scalar(known) == 2000


def test_a_dropped_connection_undoes_its_transaction_and_the_next_one_works(served):
    change_settings(served, currency="TWD")
    drop_connections(served)
    with pytest.raises(OutageError, match="cannot be used"), served.writing() as connection:
        connection.execute(stored.delete())
        drop_connections(served)
    assert load_settings(served).currency == "TWD"
    with served.writing() as connection:
        assert not connection.scalar(select(exists(passages.select())))


def test_the_trainer_hears_when_its_lock_is_lost(served):
    lost = threading.Event()
    assert not served.database.has_trainer()
    with served.database.sole_trainer(lost.set):
        assert served.database.has_trainer()
        drop_connections(served)
        assert lost.wait(10)
        assert not served.database.has_trainer()


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:s3cret@127.0.0.1:{port}/finsieve",
        "postgres://ann@127.0.0.1:{port}/finsieve?password=s3cret",
        "postgresql://ann:s3cret@127.0.0.1:{port}/finsieve?colour=blue",
        "postgresql://ann:a@s3cret@127.0.0.1:{port}/finsieve",
        "postgresql://ann:s3cret/finsieve",
        "mysql://ann:s3cret@127.0.0.1:{port}/finsieve",
        "s3cret",
    ],
)
def test_a_wrong_url_is_named_in_one_line_without_its_password(url):
    with pytest.raises((FinSieveError, OutageError), match=r"URL has|cannot be used") as caught:
        server_at(parse_url(url.format(port=free_port()))).engine.connect()
    assert "s3cret" not in str(caught.value) and "\n" not in str(caught.value)


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "db.postgres", raising=False)
    with pytest.raises(FinSieveError, match=r"pip install ..\[postgres\]"):
        server_at(parse_url("postgresql://127.0.0.1/finsieve"))


def test_the_password_is_kept_in_one_private_file(served, postgres):
    link = served.folder / LINK
    assert link.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(back_up(served)) as archive:
        assert archive.namelist() == ["finsieve.db", "finsieve-backup.json"]
    with pytest.raises(FinSieveError, match="part of the workspace"):
        back_up(served, link)
    wrong = postgres.set(username="ann", password="s3cret")
    assert "s3cret" not in server_at(wrong).name
    link.write_text(json.dumps({"database": address(wrong)}))
    (said,) = finsieve("status", status=1).stderr.splitlines()
    assert "password authentication failed" in said and "s3cret" not in said
