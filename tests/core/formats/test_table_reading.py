import datetime
import json

import pytest

from core.formats.columns import iso_date
from tests.core.formats.files import passages, read, refusal, workbook
from tests.support.sentences import json_lines

HEADER = ["代码", "标题", "正文", "日期"]
ROWS = [
    ["000001", "公告", "甲公司收购乙公司。", "2026-03-12"],
    ["000002", "快讯", "丙减持2%。", ""],
]


def delimited(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


def gist(documents):
    return [(one.id, one.text, one.company, one.date, one.columns["标题"]) for one in documents]


CLEAN = delimited([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def test_columns_are_found_and_the_others_kept():
    first, _ = read("a.csv", CLEAN)
    assert (first.text, first.company, first.date) == ("甲公司收购乙公司。", "000001", "2026-03-12")
    assert first.columns == {"代码": "000001", "标题": "公告", "日期": "2026-03-12"}


SAVED = {
    "semicolons.csv": delimited([HEADER, *ROWS], ";", "\r\n"),
    "tabs.tsv": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "gbk.csv": CLEAN.encode("gbk"),
    "titles.csv": delimited(
        [["公告一览, 三月"], ["说明", "仅供参考"], [], HEADER, [""] * 4, *ROWS]
    ),
    "sep.csv": "sep=;\n" + delimited([HEADER, *ROWS], ";"),
    "case.csv": CLEAN.replace("正文", " Content "),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "sheets.xlsx": workbook(
        notes=[["来源"]],
        data=[["公告一览"], HEADER, [*ROWS[0][:3], datetime.date(2026, 3, 12)], ROWS[1]],
    ),
    "lines.jsonl": json_lines(RECORDS),
    "array.json": json.dumps(RECORDS, indent=1),
    "answer.json": json.dumps({"total": 2, "data": RECORDS}, indent=1),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_is_saved(name):
    assert gist(read(name, SAVED[name])) == gist(read("a.csv", CLEAN))


def test_title_and_body_together():
    found = read("a.csv", '标题,正文\n"甲公司\n更名",已核准。\n', text_columns=("标题", "正文"))
    assert passages(found) == ["甲公司更名", "已核准。"]


def test_a_row_with_an_id_keeps_its_text_and_a_passage_crosses_the_wrap():
    text = "营收13.56 亿\r\n元。\r\n无"
    (document,) = read("a.csv", f'ID,text\n007,"{text}"\n')
    assert (document.id, document.text) == ("007", text)
    assert passages([document]) == ["营收13.56 亿\r\n元。", "无"]


@pytest.mark.parametrize("company", ["公司代號", "發行人"])
def test_ids_hold_across_overlapping_downloads(company):
    header = ["", "出表日期", company, "說明"]
    monday = read("a.csv", delimited([header, ["0", "1120830", "0050", "無。"]]))
    rows = [[1, 1120831, 3313, "無。"], [2, 1120831, 50, "無。"]]
    other, same = read("b.xlsx", workbook(data=[header, *rows]))
    assert other.id != same.id == monday[0].id


def test_a_repeating_id_column_is_named():
    content = "编号,正文\n1,甲。\n1,乙。\n"
    assert "line 3: The id column “编号” repeats “1”" in refusal("a.csv", content)
    assert len({one.id for one in read("a.csv", content, id_column="")}) == 2


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        ("甲列;乙列\n1;2\n", {}, "among 甲列, 乙列"),
        (CLEAN, {"text_columns": ("摘要",)}, "among 代码, 标题, 正文, 日期"),
        (CLEAN, {"company_column": "名称"}, "no column “名称”"),
        ("正文,日期\n甲。,01/02/2024\n", {}, "line 2: “01/02/2024”"),
        ("正文,d\n甲。,昨天\n", {"date_column": "d"}, "line 2: “昨天”"),
        ('id,正文\n1,"甲\n2,乙\n', {}, "line 2: A quotation mark"),
        ("id,正文\n1,甲,乙\n", {}, "line 2: This row has 3 cells"),
        ("id,正文\n", {}, "holds no text"),
    ],
)
def test_refusals_name_the_cause(content, options, said):
    assert said in refusal("a.csv", content, **options)


@pytest.mark.parametrize(
    "cell",
    ["1120830", "112/08/30", "民國112年8月30日", "20230830", "2023.8.30", "2023-08-30T09:00:00"],
)
def test_dates(cell):
    assert iso_date(cell) == "2023-08-30"


@pytest.mark.parametrize("cell", ["01/02/2024", "23/08/30", "2023-02-30", "70003", "2023-08", ""])
def test_unclear_dates_are_not_guessed(cell):
    assert iso_date(cell) is None
