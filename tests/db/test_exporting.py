import json
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core.formats.writing import FORMATS
from core.labels import Event, Task
from core.messages import FinSieveError
from core.spans import Span
from db.deleting import list_imports
from db.exporting import check_submission, export
from db.review import review
from db.submissions import contents
from db.suggestions import Suggested, store_suggestions
from db.workspace import Workspace
from tests.support.sentences import (
    ccks_records,
    event_examples,
    finnum_rows,
    json_lines,
    numeral_examples,
)
from tests.support.stored import add, csv_rows, exported, json_records, states, suggest

PROSE = "青岚科技收购白鹭精密，金额77亿元。云杉科技中标松澜精密，金额3亿元。"


def unlabelled(count):
    return json_lines(ccks_records(event_examples(count), labelled=False))


@pytest.fixture
def reviewed(workspace):
    """One document of two passages, of which the first is reviewed for both tasks."""
    add(workspace, "a.txt", PROSE)
    suggest(workspace)
    for task in Task:
        state = states(workspace, task)[0]
        review(workspace, state, state.suggested)
    return workspace


@pytest.mark.parametrize("with_suggestions", [False, True])
@pytest.mark.parametrize(
    "name", ["ccks", "finnum", "events-csv", "numerals-csv", "doccano", "brat"]
)
def test_export_then_import_changes_nothing(reviewed, name, with_suggestions):
    before = [states(reviewed, task) for task in Task], list_imports(reviewed)
    path = exported(reviewed, name, with_suggestions=with_suggestions)
    add(reviewed, f"back{FORMATS[name].suffix}", path.read_bytes())
    assert ([states(reviewed, task) for task in Task], list_imports(reviewed)) == before


@pytest.mark.parametrize("name", ["events-table", "xlsx"])
def test_a_table_of_results_is_not_taken_for_new_text(reviewed, name):
    with pytest.raises(FinSieveError, match="is a table of results"):
        add(reviewed, f"back{FORMATS[name].suffix}", exported(reviewed, name).read_bytes())


def test_another_workspace_gets_the_decisions_but_no_open_suggestion(reviewed, tmp_path):
    other = Workspace(tmp_path / "other")
    add(other, "a.jsonl", exported(reviewed, "ccks", with_suggestions=True).read_bytes())
    assert [one.decided for one in states(other)] == [one.decided for one in states(reviewed)]
    assert [len(one.decided.labels) for one in states(other)] == [1, 0]


CHARACTERS = st.characters(codec="utf-8", exclude_characters="\0")


@settings(max_examples=20, phases=[Phase.generate])  # each example makes a workspace
@given(st.text(CHARACTERS), st.text(CHARACTERS, min_size=1))
def test_any_text_comes_back_with_its_spans(before, word):
    text, start = f"{before}收购{word}", len(before)
    mentions = [
        {"word": "收购", "span": [start, start + 2], "role": "trigger"},
        {"word": word, "span": [start + 2, len(text)], "role": "obj-org"},
    ]
    record = {"id": "007", "content": text, "events": [{"type": "收购", "mentions": mentions}]}
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder) / "workspace")
        add(workspace, "a.jsonl", json.dumps(record))
        assert json_records(exported(workspace, "ccks", submission=True)) == [record]
        again = add(
            workspace, "b.jsonl", exported(workspace, "ccks").read_bytes(), encoding="utf-8"
        )
        assert (again.documents, again.labelled) == (0, 0)
        workspace.engine.dispose()


def test_accepted_leaves_out_what_all_adds(reviewed):
    assert [row["status"] for row in csv_rows(exported(reviewed, "events-table"))] == ["accepted"]
    rows = csv_rows(exported(reviewed, "events-table", with_suggestions=True))
    assert [(row["event_id"], row["money"], row["amount"], row["status"]) for row in rows] == [
        ("1", "77亿元", "", "accepted"),
        ("2", "", "3亿元", "suggested"),
    ]
    held = contents(reviewed, Task.EVENTS)
    assert (held.passages, held.reviewed, held.labelled, held.suggested) == (2, 1, 1, 1)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("events-csv", "id,event_id,event_type,role,word,start,end,value,unit,confidence,status,"),
        ("events-table", "id,event_id,event_type,trigger,"),
        ("numerals-csv", "id,target_numeral,offset,category,claim,value,unit,confidence,status,"),
        ("submission-csv", "id,events\r\n"),
    ],
)
def test_a_csv_begins_with_a_byte_order_mark_and_its_columns(reviewed, name, columns):
    assert exported(reviewed, name).read_bytes().decode().startswith("\ufeff" + columns)


def test_a_finnum_submission_keeps_the_rows_in_their_order(workspace):
    rows = finnum_rows(numeral_examples(4))
    asked = [
        {k: row[k] for k in ("text", "target_numeral", "offset")} for row in rows[::2] + rows[1::2]
    ]
    add(workspace, "a.json", json.dumps(asked))
    suggest(workspace)
    answered = json.loads(exported(workspace, "finnum", submission=True).read_bytes())
    assert [{name: row[name] for name in asked[0]} for row in answered] == asked
    assert {row["prediction"] for row in answered} == {0, 1}
    table = csv_rows(exported(workspace, "submission-csv", submission=True))
    assert [row["target_numeral"] for row in table] == [row["target_numeral"] for row in asked]
    review(workspace, states(workspace, Task.NUMERALS)[0], [])
    with pytest.raises(FinSieveError, match="of row 1 has no answer"):
        check_submission(workspace, Task.NUMERALS)


def test_a_submission_waits_for_the_model(workspace):
    add(workspace, "a.jsonl", unlabelled(3))
    with pytest.raises(FinSieveError, match="No model has read 3 of the 3"):
        exported(workspace, "ccks", submission=True)
    suggest(workspace)
    records = json_records(exported(workspace, "ccks", submission=True))
    assert [(one["id"], list(one)) for one in records] == [
        (f"r{n}", ["id", "content", "events"]) for n in range(3)
    ]


def test_a_submission_has_each_id_once(workspace):
    add(workspace, "a.jsonl", '{"id": "7", "content": "甲"}')
    add(workspace, "b.jsonl", '{"id": "7", "content": "乙"}')
    with pytest.raises(FinSieveError, match=r"“7” is stored with two texts, from a\.jsonl and b\."):
        check_submission(workspace, Task.EVENTS)


def test_a_refused_export_leaves_the_old_file_and_no_draft(workspace, tmp_path):
    add(workspace, "a.jsonl", unlabelled(3))
    suggest(workspace)
    outside = replace(Event("收购", Span(90, 92)), confidence=0.5)
    store_suggestions(workspace, Task.EVENTS, 3, {states(workspace)[2].id: Suggested([outside], 0)})
    (folder := tmp_path / "out").mkdir()
    (folder / "entry").write_text("old")
    with pytest.raises(FinSieveError, match="id r2: The span"):
        export(workspace, "ccks", folder / "entry", submission=True)
    assert [(one.name, one.read_text()) for one in folder.iterdir()] == [("entry", "old")]


@pytest.mark.parametrize("output", ["workspace/finsieve.db", "missing/out.csv", "."])
def test_a_bad_output_is_named(reviewed, tmp_path, output):
    with pytest.raises(FinSieveError, match=tmp_path.name):
        export(reviewed, "xlsx", tmp_path / output)
    assert len(states(reviewed)) == 2
    assert not (tmp_path / "missing").exists()
