"""A report's company, broker, date, rating and target price, and the pages that they stand on."""

import pytest

from core.forecasts.cover import read_cover
from tests.core.formats.files import passages, pdf, read
from tests.support.figures import figures, stated

BODY = "投资建议：我们预计2025年EPS为1.2元。"


def cover(text, name="a.txt"):
    found = read_cover(read(name, text)[0])
    return found.companies[0], found.ticker, found.author, found.date


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (
            "证券研究报告\n青岚科技（603921.SH）\n2025年04月28日\n"
            "相关研究\n2024-10-30\n"
            "资料来源：Wind，临江证券研究所",
            ("青岚科技", "603921.SH", "临江证券", "2025-04-28"),
        ),
        (
            "4582 霧峰精機\n中華民國114年3月7日\n"
            "本報告由澄湖證券投資顧問股份有限公司發行，分析師具名。",
            ("霧峰精機", "4582", "澄湖投顧", "2025-03-07"),
        ),
        (
            "*ST云杉\n600779.SH\n14 August 2024\n"
            "分析师经中国证券业协会登记，版权归国岚君泰证券股份有限公司。",
            ("*ST云杉", "600779.SH", "国岚君泰证券", "2024-08-14"),
        ),
    ],
)
def test_cover(head, expected):
    assert cover(f"{head}\n{BODY}") == expected


def test_the_files_name_stands_in_for_a_cover():
    found = cover(f"分析师点评\n{BODY}", "20250428-临江证券-青岚科技(603921).txt")
    assert found == ("青岚科技", "603921", "临江证券", "2025-04-28")


def test_a_tables_company_and_date_columns_win():
    (found,) = figures("公司,日期,正文\n松澜电子,2025-03-01,预计今年EPS为2元。\n", "a.csv")
    assert (found.company, found.date, found.period) == ("松澜电子", "2025-03-01", "2025")


@pytest.mark.parametrize(
    "margin",
    [
        "买入（维持）\n目标价：36.00元",
        "投资评级\t买入\n行业评级\t中性\n6个月目标价(元)\t36",
        "评级：买入\n收盘价\t目标价\t潜在涨幅\n30.00元\t36.00元\t20%",
        "买入\n目标价\n36元",
    ],
)
def test_rating_and_target_price_in_the_margin(margin):
    closing = "评级说明\n给予增持评级，指分析师认为涨幅在5%以上。本报告目标价99元仅为示例。"
    text = f"青岚科技（603921）\n{margin}\n{'公司经营稳健，订单饱满。' * 20}\n{BODY}\n{closing}"
    assert stated(text) == [
        "评级 forecast 买入",
        "目标价 forecast 36 CNY",
        "EPS 2025 forecast 1.2 CNY",
    ]


def test_a_running_header_is_kept_once_where_it_alone_names_the_company():
    header = (50, 810, "青岚科技(603921) 2025年5月6日")
    report = pdf([header, (50, 700, BODY)], [header, (50, 700, "风险提示：需求下滑。")])
    assert cover(report, "a.pdf") == ("青岚科技", "603921", "", "2025-05-06")
    assert read("a.pdf", report)[0].text.count("603921") == 1


def test_a_sidebar_drawn_last_keeps_its_fields_and_cuts_no_sentence():
    first = [
        (50, 130, "公司经营稳健，订单饱满。产能爬坡顺利，费用率下降，"),
        (50, 114, "考虑到需求回暖，我们预计公司2025-2026年净利润分别"),
        (400, 700, "目标价"),
        (520, 700, "36元"),
        (400, 684, "收盘价"),
        (520, 684, "30元"),
        (400, 660, "[Table_Report]稳中有进，蓄力"),
    ]
    documents = read("a.pdf", pdf(first, [(50, 700, "为1.2/1.5亿元。")]))
    assert documents[0].text.startswith("目标价\t36元\n收盘价\t30元\n稳中有进，蓄力\n")
    assert passages(documents)[-1].endswith("净利润分别为1.2/1.5亿元。")
