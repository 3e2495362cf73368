"""Whatever a file holds, a reader gives sound documents or the product's own error."""

import io
import json
import random
import zipfile

import pytest
import xlsxwriter

from core.formats import limits
from core.formats.folders import uploaded
from core.formats.reading import READERS
from core.formats.source import Source
from core.labels import Task
from core.messages import FinSieveError
from tests.core.formats.files import pdf, read, refusal, word_document, workbook, zipped
from tests.core.formats.test_labelled import ROW, TEXT, doccano_record, record

ROUNDS = 150
ANNOTATIONS = (
    "T1\tORG 4 5;5 7\t甲 公司\nT2\t收购 7 9\t收购\nE1\t收购:T2 sub-org:T1\nA1\tStatus E1 added\n"
)
SAMPLES = {
    "a.pdf": pdf([(90, 700, "甲公司收购，"), (90, 680, "乙公司。"), (300, 680, "12")]),
    "a.docx": word_document(),
    "a.xlsx": workbook(data=[["id", "正文"], [1, "甲。"]]),
    "a.html": "<p>甲<br>乙</p><pre>1\n2</pre><table><tr><td>1<td>2</table><nav>x</nav>".encode(),
    "a.md": "# 甲\n- 乙\n\n|a|b|\n|-|-|\n|1|2|".encode(),
    "a.csv": 'id,正文,日期\n1,"甲，\n乙。",2026-03-12\n'.encode(),
    "a.txt": "1.甲（乙\r\n丙）:\n12\n".encode(),
    "a.jsonl": json.dumps(record()).encode(),
    "a.zip": zipped({"n.txt": TEXT, "n.ann": ANNOTATIONS}),
}
ODD = [
    None,
    True,
    -1,
    3,
    1.5,
    10**30,
    "",
    " ",
    "收购",
    "\0",
    "\ud83d",
    [],
    [[]],
    [0, 1],
    {},
    {"a": 1},
]


def check(name, data, **options):
    try:
        found = read(name, data, **options)
    except FinSieveError as error:
        assert str(error).encode()
        return
    for document in found:
        stored = json.dumps([document.id, document.text, document.columns], ensure_ascii=False)
        assert stored.encode()
        labels = [one.anchor for task in Task for one in document.labelling(task).labels]
        for span in [*labels, *(one.span for one in document.passages)]:
            assert 0 <= span.start <= span.end <= len(document.text)


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        put = chance.choice([b"", chance.randbytes(1), b"9", b"\n", data[other : other + 9]])
        data[at : at + chance.randint(0, 3)] = put
    return bytes(data)


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_bytes(name):
    chance = random.Random(0)
    assert read(name, SAMPLES[name])
    for _ in range(ROUNDS):
        check(name, damaged(SAMPLES[name], chance))


@pytest.mark.parametrize(
    ("name", "part"), [("a.zip", "n.ann"), ("a.xlsx", "xl/worksheets/sheet1.xml")]
)
def test_damaged_parts_of_archives(name, part):
    chance, archive = random.Random(0), zipfile.ZipFile(io.BytesIO(SAMPLES[name]))
    files = {one: archive.read(one) for one in archive.namelist()}
    for _ in range(ROUNDS):
        check(name, zipped(files | {part: damaged(files[part], chance)}))


def with_one_odd_value(value):
    yield from ODD
    if isinstance(value, dict):
        for key in value:
            yield {name: one for name, one in value.items() if name != key}
            yield from (value | {key: odd} for odd in with_one_odd_value(value[key]))
    elif isinstance(value, list):
        for at, one in enumerate(value):
            yield from ([*value[:at], odd, *value[at + 1 :]] for odd in with_one_odd_value(one))


@pytest.mark.parametrize(
    "sample",
    [
        record(status="partial", passages=[{"span": [0, 13], "covers": ["收购"], "page": 1}]),
        doccano_record()
        | {"event_statuses": [{"type": "收购", "span": [7, 9], "status": "added"}]},
        [ROW | {"status": "accepted", "prediction": 1, "category_prediction": "money"}],
        {"data": [{"id": 1, "title": "甲", "content": "乙。", "date": "20260312"}]},
    ],
)
def test_any_value_in_any_field(sample):
    for changed in with_one_odd_value(json.loads(json.dumps(sample))):
        check("a.json", json.dumps(changed), extend_schema=True)


@pytest.mark.parametrize("suffix", READERS)
def test_an_empty_or_misnamed_file_is_refused(suffix):
    assert f"a{suffix}" in refusal(f"a{suffix}", b"")
    assert f"a{suffix}" in refusal(f"a{suffix}", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff")


def test_nesting():
    for depth in (60, 100_000):
        nested = '{"id": 1, "content": "甲", "x": ' + "[" * depth + "]" * depth + "}"
        assert "line 1: This is nested more than 50" in refusal("a.json", nested)
    assert "nested more than 1,000" in refusal("a.html", "<div>" * 100_000 + "甲")


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded():
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "正文")
        sheet.write("XFD1048576", "x")
    assert "cells in a sheet" in refusal("a.xlsx", packed.getvalue())


def test_size_rows_and_pages(monkeypatch):
    for name, value in {
        "FILE_BYTES": 2**20,
        "UNPACKED_BYTES": 2**20,
        "ROWS": 2,
        "PAGES": 1,
    }.items():
        monkeypatch.setattr(limits, name, value)
    assert "more than 1 MB." in refusal("a.txt", "甲" * 400_000)
    assert "MB when unpacked" in refusal("a.docx", zipped({"word/document.xml": " " * 3_000_000}))
    assert "more than 2 rows" in refusal("a.csv", "正文\n甲\n乙\n丙\n")
    assert "more than 2 rows" in refusal("a.jsonl", '{"text": "甲"}\n' * 3)
    assert "more than 1 pages" in refusal("a.pdf", pdf([], []))


def test_a_zip_from_chinese_windows_is_opened_like_a_folder():
    packed = zipped({"########.txt": "甲。", "__MACOSX/._a.txt": "x", "inner.zip": "x"})
    named = packed.replace(b"########", "收购公告".encode("gbk"))
    text, inner = uploaded([Source("a.zip", named)])
    assert text.load() == Source("收购公告.txt", "甲。".encode())
    with pytest.raises(FinSieveError, match="zip inside a zip"):
        inner.load()
