import zipfile
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from core.documents import Document, Passage
from core.formats import sheets
from core.formats.result_tables import Layout
from core.formats.writing import FORMATS, write_file
from core.labels import Argument, Event, Labelling, Numeral, Task
from core.schema import starter_schema
from core.spans import Span
from tests.support.sentences import span_of
from tests.support.stored import csv_rows


def document(buyer="甲公司", *, event_type="收购", tail="", **columns):
    text = f"{buyer}于2021年3月5日收购乙，作价3.5亿元，利润-25.2%{tail}"
    words = {"sub-org": buyer, "date": "2021年3月5日", "money": "3.5亿元"}
    arguments = [Argument(role, span_of(text, word)) for role, word in words.items()]
    event = Event(event_type, span_of(text, "收购"), tuple(arguments * (event_type == "收购")))
    labellings = {
        Task.EVENTS: Labelling((event,)),
        Task.NUMERALS: Labelling((Numeral(span_of(text, "-25.2"), "relative", False),)),
    }
    return Document("000001", text, "a.csv", [Passage(Span(0, len(text)), labellings)], columns)


@pytest.fixture
def written(tmp_path):
    def write(name, documents, schema=None):
        layout = Layout(schema=schema or starter_schema(), columns=list(documents[0].columns))
        path = tmp_path / f"out{FORMATS[name].suffix}"
        write_file(FORMATS[name], documents, layout, path)
        return path

    return write


def tables(path):
    book = CalamineWorkbook.from_path(path)
    found = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }
    return {
        name: [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        for name, rows in found.items()
    }


def test_a_workbook_has_a_frozen_sheet_per_type_and_typed_cells(written):
    path = written("xlsx", [document(代码="000001", big=2**63, status="mine")])
    found = tables(path)
    assert list(found) == [*(one.name for one in starter_schema().types), "numerals", "records"]
    (row,) = found["收购"]
    assert (row["id"], row["代码"], row["big"]) == ("000001", "000001", str(2**63))
    assert (row["money value"], row["date value"]) == (350_000_000, date(2021, 3, 5))
    assert (row["status"], row["status (imported)"]) == ("suggested", "mine")
    assert [(one["target_numeral"], one["value"]) for one in found["numerals"]] == [
        ("-25.2", -25.2)
    ]
    assert b'state="frozen"' in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert [one.name for one in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize("buyer", ["=1+1", "+甲", "-甲", "@SUM(A1)", "＝甲", " =甲"])
def test_text_that_looks_like_a_formula_stays_text(written, buyer):
    documents = [document(buyer, **{buyer: buyer})]
    (row,) = csv_rows(written("events-table", documents))
    assert row["sub-org"] == row[f"'{buyer}"] == f"'{buyer}"
    assert row["sentence"].startswith(f"'{buyer}")
    assert csv_rows(written("numerals-csv", documents))[0]["value"] == "-25.2"
    path = written("xlsx", documents)
    assert tables(path)["收购"][0]["sub-org"] == buyer
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("buyer", ["<r>甲&</r>", "http://example.invalid", "🚀𠮷祥", "甲\x0b乙"])
def test_odd_text_reaches_a_workbook_as_it_is(written, buyer):
    assert tables(written("xlsx", [document(buyer)]))["收购"][0]["sub-org"] == buyer


def test_text_too_long_for_a_cell_is_kept_whole(written):
    long = document(tail="𠮷" * 17_000)
    found = tables(written("xlsx", [long]))
    assert found["收购"][0]["sentence"].endswith("“Long text”, text_id 1]")
    assert "".join(one["text"] for one in found["Long text"] if one["text_id"] == 1) == long.text


def test_rows_past_the_last_go_on_in_a_new_sheet(written, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    found = tables(written("xlsx", [document(buyer) for buyer in "甲丙丁戊己"]))
    parts = [[row["sub-org"] for row in found[name]] for name in ("收购", "收购 (2)", "收购 (3)")]
    assert parts == [["甲", "丙"], ["丁", "戊"], ["己"]]


def test_any_type_name_gets_a_sheet(written):
    names = ["a/b", "A?B", "Numerals", "History", "'引'", "长" * 40, "长" * 41]
    schema = starter_schema()
    for name in names:
        schema = schema.extended(name, [])
    found = tables(written("xlsx", [document(event_type=name) for name in names], schema))
    assert [
        row["event_type"] for rows in found.values() for row in rows if "trigger" in row
    ] == names
