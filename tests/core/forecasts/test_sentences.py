"""Figures in prose: their years, their units, and whose they are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.documents import Document
from core.forecasts.reading import read_figures
from tests.support.figures import figures, stated

THREE_YEARS = [
    "净利润 2025 forecast 120000000 CNY",
    "净利润 2026 forecast 150000000 CNY",
    "净利润 2027 forecast 190000000 CNY",
]
REPORT = "青岚科技（603921）\n2025年4月28日\n分析师：沈若川\n投资建议\n"


def test_a_list_pairs_with_its_years_and_a_previous_forecast_is_kept_apart():
    text = "我们预计青岚科技2025-2027年净利润为1.2/1.5/1.9亿元（2025年前值1.4亿元）。"
    assert stated(text) == [*THREE_YEARS, "净利润 2025 previous 140000000 CNY"]
    assert {one.company for one in figures(text)} == {"青岚科技"}
    assert [one.place.figure.of(text) for one in figures(text)] == [
        "1.2",
        "1.5",
        "1.9亿元",
        "1.4亿元",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "预计公司25/26/27年净利润分别为1.2、1.5和1.9亿元。",
        "预计公司 2025 ~ 27 年实现净利润 1.2 亿元、1.5 亿元、1.9 亿元。",
        "预计2025年、2026年及2027年净利润为1.2亿元，1.5亿元，1.9亿元。",
        "预计２０２５－２０２７年净利润为１．２／１．５／１．９亿元。",
        "2025E-2027E净利润为人民币1.2亿/1.5亿/1.9亿元。",
        "25-27E净利润为1.2/1.5/1.9亿元。",
        "我们预测FY25-27净利润为12,000/15,000/19,000万元。",
        "預估2025至2027年稅後淨利人民幣1.2/1.5/1.9億元。",
        "上调2025-2027年净利润5%/6%/8%至1.2/1.5/1.9亿元。",
        "预计25-27年净利润为1.2亿元（+20%）、1.5亿元（+25%）、1.9亿元（+27%）。",
        "预计2025年净利润为1.2亿元；2026年为1.5亿元，2027年为1.9亿元。",
        "维持2025-2026年净利润预测1.2/1.5亿元，新增2027年预测1.9亿元。",
        "结合公司指引，预计2025-2027年净利润为1.2/1.5/1.9亿元。",
        "考虑到公司计划扩产，我们预计2025-2027年净利润为1.2/1.5/\n1.9亿元。",
    ],
)
def test_every_way_of_writing_three_years_reads_alike(text):
    assert stated(text) == THREE_YEARS


@pytest.mark.parametrize(
    "text",
    [
        "预计2025-2026年EPS为1.2/1.5元（前值1.1/1.4元）。",
        "预计2025-2026年EPS为1.2/1.5元（原预测为1.1、1.4元）。",
        "我们将2025-2026年EPS预测由1.1/1.4元上调至1.2/1.5元。",
        "预计2025-2026年EPS为1.2（前值1.1）/1.5（前值1.4）元。",
        "预计2025-2026年EPS为1.2/1.5元，此前预测为1.1/1.4元。",
        "上修2025及2026年EPS至1.2元及1.5元(原估1.1元及1.4元)，币别:人民币。",
    ],
)
def test_previous_forecasts(text):
    assert sorted(stated(text)) == [
        "EPS 2025 forecast 1.2 CNY",
        "EPS 2025 previous 1.1 CNY",
        "EPS 2026 forecast 1.5 CNY",
        "EPS 2026 previous 1.4 CNY",
    ]


def test_a_new_year_has_no_previous_forecast():
    found = stated("预计2025-2027年净利润为1.2/1.5/1.9亿元（前值1.1/1.4亿元）。")
    assert found[3:] == ["净利润 2025 previous 110000000 CNY", "净利润 2026 previous 140000000 CNY"]


@pytest.mark.parametrize(
    "text",
    [
        "公司指引毛利率18%-20%，市场预期21%，我们预计19%。",
        "管理层预计毛利率为18~20%，Wind一致预期为21%，我们预测为19%。",
        "公司預估毛利率介於18%至20%；市場共識21%；研究部預估19%。",
    ],
)
def test_guidance_consensus_and_own_forecast_in_one_sentence(text):
    assert stated(text) == [
        "毛利率 guidance 18~20 %",
        "毛利率 consensus 21 %",
        "毛利率 forecast 19 %",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "2025Q1营收10亿元，高于我们预期的9亿元和市场预期的8亿元，毛利率31%。",
            [
                "营收 2025-Q1 actual 1000000000 CNY",
                "营收 2025-Q1 previous 900000000 CNY",
                "营收 2025-Q1 consensus 800000000 CNY",
                "毛利率 2025-Q1 actual 31 %",
            ],
        ),
        ("2024年营收符合预期，达3亿元。", ["营收 2024 actual 300000000 CNY"]),
        (
            "公司发布业绩预告，预计2024年净亏损2亿元至3亿元。",
            ["净利润 2024 guidance -300000000~-200000000 CNY"],
        ),
        (
            "公司发布2025年半年报。报告期内实现营收2亿元，同比下降4%，去年同期为2.1亿元。",
            ["营收 2025-H1 actual 200000000 CNY", "营收同比 2025-H1 actual -4 %"],
        ),
        (
            "预计EPS将从2024年的4.7元提升至2025年的6元。",
            ["EPS 2024 actual 4.7 CNY", "EPS 2025 forecast 6 CNY"],
        ),
        (
            "预计2025/2026年营收和净利润分别为5/6亿元和1/2亿元。",
            [
                "营收 2025 forecast 500000000 CNY",
                "营收 2026 forecast 600000000 CNY",
                "净利润 2025 forecast 100000000 CNY",
                "净利润 2026 forecast 200000000 CNY",
            ],
        ),
        ("公司将2025年营收指引由5亿元上调至6亿元。", ["营收 2025 guidance 600000000 CNY"]),
        (
            "给予2025年25倍PE，目标价由30港元上调至35港元，评级由“增持”上调至“买入”。",
            [
                "目标价 previous 30 HKD",
                "目标价 forecast 35 HKD",
                "评级 previous 增持",
                "评级 forecast 买入",
            ],
        ),
        ("维持跑赢行业评级和35.00元目标价。", ["评级 forecast 跑赢行业", "目标价 forecast 35 CNY"]),
        (
            "3.起訖日期:112/01/01~112/06/30\n4.1月1日累計至本期止營業收入(新台幣仟元):717,719\n"
            "5.1月1日累計至本期止營業利益(損失) (新台幣仟元):(77,179)",
            ["营收 2023-H1 actual 717719000 TWD", "营业利润 2023-H1 actual -77179000 TWD"],
        ),
    ],
)
def test_kinds_signs_and_periods(text, expected):
    assert stated(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "我们预计2025年储能业务收入52亿元，毛利率25%。",
        "动力电池方面，我们预计2025-2026年收入为53/57亿元。",
        "分产品看，2024年电芯实现收入31亿元；模组收入9亿元，毛利率18%。",
        "子公司青岚新材2024年实现归母净利润0.6亿元。",
        "龙头厂商松澜电子（300871.SZ）2024年营收412亿元。",
        "可比公司2025-2026年平均PE为24/19倍，行业毛利率15%。",
        "若原料涨价20%，2025年净利润或降至9亿元。",
        "《青岚科技：2024年营收增长25%，维持增持评级》",
        "维持行业“推荐”评级。",
        "当前股价33.4元，总市值200亿元。",
    ],
)
def test_what_is_not_the_companys_figure_is_left_out(text):
    assert stated(REPORT + text) == []


def test_the_reports_date_settles_relative_years_and_unmarked_kinds():
    assert stated(REPORT + "今明两年EPS为1.2/1.5元。去年EPS为1元。Q1营收3亿元。") == [
        "EPS 2025 forecast 1.2 CNY",
        "EPS 2026 forecast 1.5 CNY",
        "EPS 2024 actual 1 CNY",
        "营收 2025-Q1 actual 300000000 CNY",
    ]


def test_news_names_a_broker_and_a_company_in_each_sentence():
    text = "临江证券给予青岚科技（603921.SH）买入评级。高盛预计松澜电子2026年EPS为2.1元。"
    assert [(one.author, one.company, one.metric) for one in figures(text)] == [
        ("临江证券", "青岚科技", "评级"),
        ("高盛", "松澜电子", "EPS"),
    ]


PIECES = (
    "我们预计 公司 青岚科技 (603921) 2025-2027年 2024A 25F Dec-24 1Q25 "
    "全年 今年 --12 营收 EPS 毛利率 目标价 同比 前值 指引 买入 评级 1.2 / 、 0 (3) -4 5% "
    "亿元 元 倍 ( ) ， ； 。 调整前 调整后 : 𠮷 三成"
)


@given(st.lists(st.sampled_from([*PIECES.split(), "\n", "\t", " ", "\r\n"]), max_size=40))
def test_any_text_gives_figures_that_lie_in_it(pieces):
    text = "".join(pieces)
    found = read_figures(Document("a", text, "a.txt", []))
    assert len({one.start for one in found}) == len(found)
    for one in found:
        assert one.place.sentence.contains(one.place.figure)
        assert one.place.figure.of(text)
