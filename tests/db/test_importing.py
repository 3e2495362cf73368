import json
import threading
import time

import pytest
from sqlalchemy import select

from core.formats.source import Reading, Source
from core.messages import FinSieveError
from core.schema import starter_schema
from db import jobs
from db.deleting import delete_import, list_imports
from db.importing import import_file
from db.opening import open_workspace
from db.review import review
from db.tables import decisions
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import add, states


class Killed(BaseException):
    pass


def labelled(count):
    return json_lines(ccks_records(event_examples(count)))


def import_watched(workspace, name, content, after_batch):
    """Calls `after_batch(number)` between the import's transactions."""

    def progress(stage, done, total):
        if stage.template.startswith("Storing"):
            after_batch(done)

    source = Source(name, content.encode())
    return import_file(workspace, source, Reading(starter_schema()), progress)


def interrupted(workspace, name, content):
    def kill(_):
        raise Killed

    with pytest.raises(Killed):
        import_watched(workspace, name, content, kill)


def test_importing_twice_doubles_nothing_and_says_so(workspace):
    first, second = (add(workspace, "a.jsonl", labelled(5)) for _ in range(2))
    assert (first.documents, first.labelled, first.known) == (5, 5, 0)
    assert str(second.message) == "a.jsonl: nothing new; 5 documents were already stored."
    assert len(states(workspace)) == 5
    assert [(one.documents, one.decisions) for one in list_imports(workspace)] == [(5, 5)]


def test_overlapping_downloads_add_only_the_new_rows(workspace):
    add(workspace, "monday.csv", "代码,正文\n000001,甲公司停牌。\n000002,乙公司复牌。\n")
    report = add(workspace, "tuesday.csv", "代码,正文\n000003,丙公司分红。\n000002,乙公司复牌。\n")
    assert (report.documents, report.known) == (1, 1)
    assert [one.text for one in states(workspace)] == [
        "甲公司停牌。",
        "乙公司复牌。",
        "丙公司分红。",
    ]


def test_a_decision_survives_a_file_that_says_otherwise(workspace):
    add(workspace, "a.jsonl", labelled(2))
    review(workspace, states(workspace)[0], [])
    assert add(workspace, "a.jsonl", labelled(2)).labelled == 0
    assert [len(one.decided.labels) for one in states(workspace)] == [0, 1]


def test_labels_reach_text_that_is_stored_already(workspace):
    add(workspace, "a.jsonl", json_lines(ccks_records(event_examples(2), labelled=False)))
    report = add(workspace, "b.jsonl", labelled(2))
    assert (report.documents, report.labelled) == (0, 2)
    assert [one.name for one in list_imports(workspace)] == ["a.jsonl"]


def test_labels_reach_a_passage_that_the_file_splits_in_two(workspace):
    (record,) = ccks_records(event_examples(1, verbs=("收购",)))
    add(workspace, "a.jsonl", json.dumps({"id": record["id"], "content": record["content"]}))
    halves = [[0, 10], [10, len(record["content"])]]
    record["passages"] = [{"span": span, "covers": ["收购"]} for span in halves]
    add(workspace, "b.jsonl", json.dumps(record))
    (state,) = states(workspace)
    assert (len(state.decided.labels), state.decided.covers) == (1, {"收购"})


def test_a_fault_in_the_last_line_stores_nothing(workspace):
    with pytest.raises(FinSieveError, match="line 901"):
        add(workspace, "a.jsonl", labelled(900) + "{broken\n")
    assert states(workspace) == list_imports(workspace) == list(workspace.incoming.iterdir()) == []


def test_suggestions_are_asked_for_after_the_first_batch_and_the_last(workspace):
    asked = []

    def take_jobs(_):
        asked.append(len(jobs.open_jobs(workspace)))
        for job in jobs.open_jobs(workspace):
            jobs.cancel(workspace, job.id)

    take_jobs(0)
    import_watched(workspace, "a.jsonl", labelled(900), take_jobs)
    take_jobs(0)
    assert asked[1:] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", labelled(900)), ("a.txt", "".join(f"第{n}家公司停牌。" for n in range(900)))],
    ids=["many documents", "one long document"],
)
def test_an_interrupted_import_is_finished_by_the_next_opening(workspace, tmp_path, name, content):
    interrupted(workspace, name, content)
    assert 0 < len(states(workspace)) < 900
    open_workspace(workspace.folder)
    clean = open_workspace(tmp_path / "clean")
    add(clean, name, content)
    assert states(workspace) == states(clean)
    assert [one.finished for one in list_imports(workspace)] == [True]
    assert list(workspace.incoming.iterdir()) == []


def test_opening_leaves_a_living_import_to_its_owner(workspace):
    seen = []
    report = import_watched(
        workspace,
        "a.jsonl",
        labelled(900),
        lambda _: seen.append(len(states(open_workspace(workspace.folder)))),
    )
    assert seen == [400, 800, 900]
    assert report.documents == 900


def test_two_imports_of_one_file_at_once_double_nothing(workspace):
    def race(number):
        if number == 1:
            add(workspace, "b.jsonl", labelled(900))

    import_watched(workspace, "a.jsonl", labelled(900), race)
    assert sorted(one.documents for one in list_imports(workspace)) == [400, 500]
    with workspace.reading() as connection:
        assert len(connection.execute(select(decisions.c.id)).all()) == 900


def test_an_import_that_is_deleted_while_it_loads_stops(workspace):
    with pytest.raises(FinSieveError, match="stopped loading"):
        import_watched(
            workspace,
            "a.jsonl",
            labelled(900),
            lambda _: delete_import(workspace, list_imports(workspace)[0]),
        )
    assert states(open_workspace(workspace.folder)) == list(workspace.incoming.iterdir()) == []


def test_accepting_during_a_30_mb_import_is_saved_before_it_ends(workspace):
    add(workspace, "first.txt", "".join(f"第{n}家公司停牌。" for n in range(5)))
    waiting = states(workspace)
    filler = "公司今日召开会议，" * 37
    content = json_lines({"id": f"b{n}", "content": f"{filler}{n}"} for n in range(30_000))
    assert len(content.encode()) > 30_000_000
    stored = []
    loader = threading.Thread(
        target=import_watched, args=(workspace, "big.jsonl", content, stored.append)
    )
    loader.start()
    while not stored and loader.is_alive():
        time.sleep(0.01)
    for state in waiting:
        review(workspace, state, [])
    assert not list_imports(workspace)[0].finished
    loader.join()
    assert [(one.documents, one.decisions) for one in list_imports(workspace)] == [
        (30_000, 0),
        (1, 5),
    ]
