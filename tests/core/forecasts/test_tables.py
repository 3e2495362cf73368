"""Tables that are headed by periods, in every kind of file."""

import io

import docx
import pytest

from tests.core.formats.files import pdf, refusal, workbook
from tests.support.figures import figures, stated

ROWS = [["", "2024A", "2025E"], ["营业收入(百万美元)", "800", "920"]]
REVENUE = ["营收 2024 actual 800000000 USD", "营收 2025 forecast 920000000 USD"]


def word_table():
    document, packed = docx.Document(), io.BytesIO()
    for cell, text in zip(document.add_table(2, 3)._cells, [*ROWS[0], *ROWS[1]], strict=True):
        cell.text = text
    document.save(packed)
    return packed.getvalue()


FILES = {
    "spaces.txt": "2024A 2025E\n营业收入(百万美元) 800 920",
    "tabs.txt": "\t2024A\t2025E\r\n营业收入（百万美元）\t800\t920\r\n",
    "cells.txt": "项目\n2024A\n2025E\n营业收入(百万美元)\n800\n920",
    "bars.txt": "| | 2024A | 2025E |\n|---|---|---|\n| 营业收入(百万美元) | 800 | 920 |",
    "a.md": "| | 2024A | 2025E |\n|-|-|-|\n| **营业收入**(百万美元) | 800 | 920 |",
    "a.html": "<table><tr><th><th>2024A<th>2025E"
    "<tr><td>营业收入<br>(百万美元)<td>800<td>920</table>",
    "a.csv": "盈利预测,,\n,2024A,2025E\n营业收入(百万美元),800,920\n",
    "a.xlsx": workbook(模型=[["单位：百万美元"], [], ["", 2024, "2025E"], ["营业收入", 800, 920]]),
    "a.docx": word_table(),
    "a.pdf": pdf(
        [
            (50 + 160 * x, 700 - 20 * y, cell)
            for y, row in enumerate(ROWS)
            for x, cell in enumerate(row)
            if cell
        ]
    ),
    "turned.txt": "年度 营业收入(百万美元) 员工\n2024A 800 51\n2025E 920 60",
}


@pytest.mark.parametrize("name", FILES)
def test_a_year_headed_table_reads_alike_in_every_file(name):
    assert stated(FILES[name], name) == REVENUE


@pytest.mark.parametrize(
    "heading",
    [
        "2024 2025E", "24 25F", "FY24 FY25E", "2024年 2025年(预测)", "2024(A) 2025(F)",
        "12/24A 12/25E", "Dec-24A Dec-25F", "2024/12 2025/12E",
        "113年 114年(F)", "2024 A 2025 E",
    ],
)  # fmt: skip
def test_headings(heading):
    assert stated(f"项目 {heading}\n营业收入(百万美元) 800 920") == REVENUE


@pytest.mark.parametrize(
    "heading", ["4Q24 1Q25F", "24Q4 25Q1(F)", "Dec-24A Mar-25F", "2024Q4 2025Q1E"]
)
def test_quarters_and_losses_in_brackets(heading):
    assert stated(f"NT$m {heading} QoQ\n稅後淨利 (1,200) 35 n.m.") == [
        "净利润 2024-Q4 actual -1200000000 TWD",
        "净利润 2025-Q1 forecast 35000000 TWD",
    ]


def test_a_titles_scale_spares_ratios_and_figures_per_share():
    table = (
        "表1：盈利预测（单位：亿元）\n2025E 2026E\n"
        "归母净利润 2 -\n(+/-%) 10 -\nEPS 0.5 -\n毛利率 31% -\nP/E 20x -"
    )
    assert stated(table) == [
        "归母净利润 2025 forecast 200000000 CNY",
        "归母净利润同比 2025 forecast 10 %",
        "EPS 2025 forecast 0.5 CNY",
        "毛利率 2025 forecast 31 %",
        "PE 2025 forecast 20 倍",
    ]


@pytest.mark.parametrize(
    "above", ["总市值(亿元)\t200\n", "《子公司放量：业绩预告点评》\n", "注：同业采用一致预期\n"]
)
def test_a_sidebar_or_a_note_above_a_table_is_not_its_title(above):
    table = "单位：百万美元\n2024A 2025E 总股本 600\n营业收入 800 920"
    assert stated(above + table) == REVENUE


def test_an_amount_whose_scale_is_not_stated_gets_no_unit():
    assert stated("2024A 2025E\n营业收入 800 920") == [
        "营收 2024 actual 800",
        "营收 2025 forecast 920",
    ]


def test_a_spreadsheets_fractions_are_percentages():
    sheet = workbook(a=[["", "2024A", "2025E"], ["毛利率", 0.214, 0.22]])
    assert stated(sheet, "a.xlsx") == ["毛利率 2024 actual 21.4 %", "毛利率 2025 forecast 22 %"]


def test_a_sheet_with_neither_text_nor_figures_is_still_refused():
    assert "no text column" in refusal("a.csv", "地区,2024,2025\n华东,1,2\n")
    assert "no text column" in refusal("a.csv", "描述,年份,营业收入\n甲,2024,1\n乙,2025,2\n")


def test_statements_side_by_side_keep_their_own_units_and_sections():
    page = (
        "利润表(百万元) 2025E 2026E 主要财务比率 2025E 2026E\n"
        "营业收入 100 - 成长能力(%)\n营业成本 70 80 营业收入 25.0 -\n净利润 9 - 净利润 12.5 -"
    )
    assert stated(page) == [
        "营收 2025 forecast 100000000 CNY",
        "营收同比 2025 forecast 25 %",
        "净利润 2025 forecast 9000000 CNY",
        "净利润同比 2025 forecast 12.5 %",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "2025E 2026E\n调整后 调整前 变动 调整后 调整前 变动\n每股收益(元) 1.2 1.1 9% 1.5 1.4 7%",
        "原预测 新预测\n2025E 2026E 2025E 2026E\n每股收益(元) 1.1 1.4 1.2 1.5",
        "2024A 2025E 2026E\n每股收益(元) - 1.2 1.5\n前次预测 1.1 1.4",
    ],
)
def test_tables_of_revisions(table):
    assert sorted(stated(f"预测调整\n{table}")) == [
        "EPS 2025 forecast 1.2 CNY",
        "EPS 2025 previous 1.1 CNY",
        "EPS 2026 forecast 1.5 CNY",
        "EPS 2026 previous 1.4 CNY",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "EPS PE\n简称 2024A 2025E 2024A 2025E\n松澜电子 3.1 3.8 28 23",
        "(百万元) 2024A 2025E\n电芯\n收入 50 60\n毛利率 18% 19%\n模组\n收入 30 40\n毛利率 24% 25%",
        "(百万元) 2024A 2025E\n电芯收入 50 60\n同比 10% 20%\n毛利率 18% 19%",
        "(百万元) 2024A 2025E 2026E\n营业收入 800 920",
        "(百万元) 2024A 2025E\n存货 5 6\n资料来源：公司\n营业收入 800 920",
    ],
)
def test_peers_parts_and_rows_that_fit_no_heading_are_left_out(table):
    assert stated(table) == []


def test_a_figure_in_both_prose_and_table_is_one_row():
    text = (
        "预计2025-2026年净利润为12.4/15.0亿元。\n预计2025年收入30亿元。\n"
        "百万元 2025E 2026E\n归母净利润 1,235 1,500\n营业收入 9,000 -"
    )
    assert stated(text) == [
        "归母净利润 2025 forecast 1240000000 CNY",
        "归母净利润 2026 forecast 1500000000 CNY",
        "营收 2025 forecast 9000000000 CNY",
    ]
    assert [place.figure.of(text) for place in figures(text)[0].repeats] == ["1,235"]
