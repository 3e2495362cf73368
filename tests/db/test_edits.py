"""events-csv and numerals-csv, edited as in Excel and imported again."""

import csv
import io

import pytest
import xlsxwriter

from core.formats.edited_words import locate
from core.labels import Numeral, Status, Task
from core.messages import FinSieveError
from core.schema import starter_schema
from db.review import review
from db.suggestions import Suggested, store_suggestions
from tests.support.sentences import event_example, span_of
from tests.support.stored import add, csv_rows, exported, states

FIRST = event_example("青岚科技", "收购", "白鹭精密", "3.50亿元")
SECOND = event_example("云杉科技", "中标", "松澜精密", "7亿元")
TEXT = FIRST.text[:-1] + "，" + SECOND.text
BUYING = FIRST.labelling.events[0]
BIDDING = SECOND.labelling.events[0].shifted(len(FIRST.text))
NUMERALS = [Numeral(span_of(TEXT, word), "money", False) for word in ("3.50", "7")]


@pytest.fixture
def stored(workspace):
    """One passage, with two suggested events and two suggested numerals."""
    add(workspace, "a.csv", f"id,text\n000001,{TEXT}\n")
    (state,) = states(workspace)
    store_suggestions(workspace, Task.EVENTS, 3, {state.id: Suggested([BUYING, BIDDING], 0)})
    store_suggestions(workspace, Task.NUMERALS, 4, {state.id: Suggested(NUMERALS, 0)})
    return workspace


def rows_of(workspace, name="events-csv"):
    """As Excel saves them: the id has lost its zeros."""
    rows = csv_rows(exported(workspace, name, with_suggestions=True))
    return [row | {"id": "1"} for row in rows]


def bring_back(workspace, rows, *, encoding="gb18030", delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return add(workspace, "edited.csv", text.getvalue().encode(encoding))


def decided(workspace, task=Task.EVENTS):
    return states(workspace, task)[0].decided


def shown(workspace, task=Task.EVENTS):
    labels = states(workspace, task)[0].with_suggestions(starter_schema()).labels
    return [(label.anchor.of(TEXT), label.status) for label in labels]


def words(event):
    return {one.role: one.span.of(TEXT) for one in event.arguments}


@pytest.mark.parametrize(("encoding", "delimiter"), [("gb18030", ","), ("utf-16", "\t")])
def test_only_the_accepted_suggestion_becomes_a_label(stored, encoding, delimiter):
    rows = rows_of(stored)
    rows[0]["status"] = "Accepted "
    assert bring_back(stored, rows, encoding=encoding, delimiter=delimiter).labelled == 1
    assert shown(stored) == [("收购", Status.ACCEPTED), ("中标", Status.SUGGESTED)]
    assert decided(stored).covers == {"收购"}
    assert bring_back(stored, rows).labelled == 0


def test_an_edit_saved_as_a_workbook_is_read_too(stored, tmp_path):
    rows = rows_of(stored, "numerals-csv")
    rows[0]["claim"] = "1"
    with xlsxwriter.Workbook(tmp_path / "edited.xlsx", {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([list(rows[0]), *(list(row.values()) for row in rows)]):
            sheet.write_row(number, 0, cells)
    add(stored, "edited.xlsx", (tmp_path / "edited.xlsx").read_bytes())
    assert decided(stored, Task.NUMERALS).labels == (Numeral(NUMERALS[0].span, "money", True),)
    assert shown(stored, Task.NUMERALS) == [("3.50", Status.CORRECTED), ("7", Status.SUGGESTED)]


def test_respelling_sorting_filtering_and_retraining_are_no_edits(stored):
    numerals, events = rows_of(stored, "numerals-csv"), rows_of(stored)
    numerals[0]["target_numeral"] = "3.5"
    assert bring_back(stored, numerals).labelled == 0
    assert bring_back(stored, [row for row in events[::-1] if row["role"] != "money"]).labelled == 0
    store_suggestions(stored, Task.EVENTS, 3, {states(stored)[0].id: Suggested([], 0)})
    assert bring_back(stored, events).labelled == 0
    assert [states(stored, task)[0].decision_id for task in Task] == [None, None]


def test_words_are_corrected_removed_and_added_without_offsets(stored):
    rows = rows_of(stored)[:4]
    rows[1]["word"] = "青岚"
    rows[3]["status"] = "rejected"
    rows.append({"id": "1", "event_id": "1", "role": "obj-org", "word": "松澜精密"})
    del rows[2]
    bring_back(stored, rows)
    (event,) = decided(stored).events
    assert (words(event), event.status) == ({"sub-org": "青岚", "obj-org": "松澜精密"}, "corrected")


def test_a_copied_event_is_added_beside_its_original(stored):
    review(stored, states(stored)[0], [BUYING])
    rows = rows_of(stored)
    bring_back(stored, [*rows, rows[0] | {"event_id": "2"}, rows[2] | {"event_id": "2"}])
    assert [(len(one.arguments), one.status) for one in decided(stored).events] == [
        (3, Status.ACCEPTED),
        (1, Status.ADDED),
    ]


def test_a_rejected_suggestion_does_not_come_back(stored):
    rows = rows_of(stored)
    rows[0]["status"] = "拒绝"
    bring_back(stored, rows)
    assert shown(stored) == [("中标", Status.SUGGESTED)]


def test_a_rejection_never_takes_untouched_suggestions_with_it(stored):
    rows = rows_of(stored, "numerals-csv")
    rows[0]["status"] = "rejected"
    assert "1 suggestions that you rejected" in str(bring_back(stored, rows).message)
    assert ("7", Status.SUGGESTED) in shown(stored, Task.NUMERALS)
    rows[1]["status"] = "accepted"
    bring_back(stored, rows)
    assert shown(stored, Task.NUMERALS) == [("7", Status.ACCEPTED)]


def test_labels_that_a_filtered_file_lacks_are_kept(stored):
    review(stored, states(stored)[0], [BUYING, BIDDING])
    rows = [row for row in rows_of(stored) if row["event_type"] == "中标"]
    rows[0]["status"] = "rejected"
    bring_back(stored, rows)
    assert decided(stored).labels == (BUYING,)
    assert decided(stored).covers == starter_schema().kinds(Task.EVENTS)


def test_an_edit_older_than_a_decision_is_refused(stored):
    rows = rows_of(stored)
    review(stored, states(stored)[0], [BIDDING])
    assert bring_back(stored, rows).labelled == 0
    rows[0]["status"] = "accepted"
    with pytest.raises(
        FinSieveError, match=r"edited\.csv, row 2: This passage was decided on after"
    ):
        bring_back(stored, rows)
    assert decided(stored).labels == (BIDDING,)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"word": "别家"}, "row 3: “别家” is not in this document"),
        ({"word": "金额", "start": "", "end": ""}, "occurs more than once"),
        ({"end": "2"}, "The offsets were changed, but not the word"),
        ({"start": "x"}, "“start” must be a whole number"),
        ({"role": "buyer"}, "has no role “buyer”"),
        ({"role": "trigger"}, "2 trigger rows"),
        ({"event_type": "中标"}, "the same event_type"),
        ({"status": "ok"}, "“ok” is not a status"),
        ({"ref": "12"}, "“12” is not a ref"),
        ({"ref": "", "id": "9"}, "names 0 documents"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(stored, change, fault):
    rows = rows_of(stored)
    rows[4]["status"] = "accepted"
    rows[1] |= change
    with pytest.raises(FinSieveError, match=fault):
        bring_back(stored, rows)
    assert states(stored)[0].decision_id is None


@pytest.mark.parametrize(
    ("original", "saved"),
    [
        ("1,200.50", "1200.5"),
        ("007", "7"),
        ("10.5%", "10.50%"),
        ("10.5%", "0.105"),
        ("123456789012", "1.23457E+11"),
        ("2021年03月05日", "2021/3/5"),
        ("2021-03", "Mar-21"),
        ("１２", "12"),
    ],
)
def test_what_excel_does_to_a_word_does_not_move_it(original, saved):
    text = f"共7家，{original}。"
    assert locate(text, saved, span_of(text, original), text) == span_of(text, original)
