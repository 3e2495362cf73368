from decimal import Decimal

import pytest

from core.numerals.finder import find_numerals
from core.numerals.values import Value, argument_value, numeral_value
from core.spans import Span


def marked(example: str) -> tuple[str, Span]:
    """The text without its square brackets, and the span that they enclosed."""
    span = Span(example.index("["), example.index("]") - 1)
    return example.replace("[", "").replace("]", ""), span


def shown(value: Value | None) -> str | None:
    if value is None:
        return None
    ends = (end for end in (value.value, value.end) if end is not None)
    figures = "..".join(format(end, "f") if isinstance(end, Decimal) else end for end in ends)
    return f"{figures} {value.unit}".strip()


def values(text: str) -> list[str | None]:
    return [shown(numeral_value(text, span)) for span in find_numerals(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("298.03亿元", "29803000000 CNY"),
        ("1401.27万美元", "14012700 USD"),
        ("13.56 亿\r\n元", "1356000000 CNY"),
        ("新臺幣9,000仟元", "9000000 TWD"),
        ("800百万美元", "800000000 USD"),
        ("US$1.2bn", "1200000000 USD"),
        ("NT$45.50", "45.5 TWD"),
        ("$45", "45 $"),
        ("港幣3億元", "300000000 HKD"),
        ("2亿元港币", "200000000 HKD"),
        ("限額(仟元):90,000", "90000000 元"),
        ("1億2,000萬美元", "120000000 USD"),
        ("人民币一亿五千万元", "150000000 CNY"),
        ("人民币叁佰贰拾元五角", "320.5 CNY"),
        ("近千万股", "10000000 股"),
        ("60余万吨", "600000 吨"),
        ("５．５０％", "5.5 %"),
        ("MoM-13.1%", "-13.1 %"),
        ("增速为负3%", "-3 %"),
        ("-0.0%", "0 %"),
        ("3成", "30 %"),
        ("三成五", "35 %"),
        ("五六成", "50..60 %"),
        ("百分之三点五", "3.5 %"),
        ("千分之5", "0.5 %"),
        ("三分之一", "33.3333 %"),
        ("超过2/3", "66.6667 %"),
        ("9個基點", "9 bps"),
        ("1.5pct", "1.5 个百分点"),
        ("12xPE", "12 倍"),
        ("5千瓦", "5 kW"),
        ("未来12个月", "12 个月"),
        ("成立20年来", "20 年"),
        ("期限15年。", "15 年"),
        ("30日内", "30 日"),
        ("2000万股", "20000000 股"),
        ("5%~10%", "5..10 %"),
        ("1-2个", "1..2 个"),
        ("3~5亿元", "300000000..500000000 CNY"),
        ("3亿至3.6亿美元", "300000000..360000000 USD"),
        ("8000-1.2亿元", "80000000..120000000 CNY"),
        ("2000-2030万股", "20000000..20300000 股"),
        ("US$5-8", "5..8 USD"),
        ("三到四成", "30..40 %"),
        ("-8%~-6%", "-8..-6 %"),
        ("增长20%至30%", "20..30 %"),
        ("123456789012345678901234567890.50亿股", "12345678901234567890123456789050000000 股"),
    ],
)
def test_every_numeral_of_an_amount_has_its_value(text: str, expected: str) -> None:
    assert set(values(text)) == {expected}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2021年", "2021"),
        ("展望2021，", "2021"),
        ("21年营收", "2021"),
        ("FY21", "2021"),
        ("2021E", "2021"),
        ("2021 年 3 月\r\n8 日", "2021-03-08"),
        ("2021/3/8", "2021-03-08"),
        ("2021.03.08", "2021-03-08"),
        ("03/2021", "2021-03"),
        ("二〇二一年三月八日", "2021-03-08"),
        ("民國112年7月17日", "2023-07-17"),
        ("民國九十九年", "2010"),
        ("112/07/17", "2023-07-17"),
        ("112年第2季", "2023-Q2"),
        ("去年11月20日", "--11-20"),
        ("18日晚", "---18"),
        ("3Q19", "2019-Q3"),
        ("19Q3", "2019-Q3"),
        ("Q3'19", "2019-Q3"),
        ("2019年三季度", "2019-Q3"),
        ("第四季", "--Q4"),
        ("1H19", "2019-H1"),
        ("2019年上半年", "2019-H1"),
        ("2019年前三季度", "2019-Q1..2019-Q3"),
        ("首三季", "--Q1..--Q3"),
        ("2024M1-M9", "2024-01..2024-09"),
        ("24FY", "2024"),
        ("9M19", "2019-01..2019-09"),
        ("1Q~3Q18", "2018-Q1..2018-Q3"),
        ("2021年1-6月", "2021-01..2021-06"),
        ("2025-2027年", "2025..2027"),
        ("2025-27年", "2025..2027"),
        ("25-27年净利", "2025..2027"),
        ("2020/21财年", "2020..2021"),
        ("2021年3月2日至9日", "2021-03-02..2021-03-09"),
        ("2020年11月至2月", "2020-11..--02"),
    ],
)
def test_every_numeral_of_a_date_has_its_value(text: str, expected: str) -> None:
    assert set(values(text)) == {f"{expected} date"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.2/1.5/1.9亿元", ["120000000 CNY", "150000000 CNY", "190000000 CNY"]),
        ("10、-5和8%", ["10 %", "-5 %", "8 %"]),
        ("US$2/3", ["2 USD", "3 USD"]),
        ("2025/26/27年", ["2025 date", "2026 date", "2027 date"]),
        ("Model 3 1.5万辆", ["3", "15000 辆"]),
        ("提升2%至35%", ["2 %", "35 %"]),
        ("下修5%至2.1美元", ["5 %", "2.1 USD"]),
        ("电话010-6500", ["10", "6500"]),
        ("下午3点30分", ["15:30 time", "15:30 time"]),
        ("3Q51.1%", ["--Q3 date", "51.1 %"]),
        ("2021年2月30日", ["2021 date", "2", "30 日"]),
    ],
)
def test_neighbours_that_keep_their_own_values(text: str, expected: list[str]) -> None:
    assert values(text) == expected


@pytest.mark.parametrize(
    ("example", "category", "expected"),
    [
        ("需时1[-2]个月", "date", "1..2 个月"),
        ("于[11]/20除息", "date", "--11-20 date"),
        ("于[11]/20除息", None, "11"),
        ("指数上看[2020]", "Quantity_absolute", "2020"),
        ("[2020]年", "absolute", "2020 date"),
        ("Sub[-6]G", "Product Number", "6"),
        ("[2020]台积", "None", "2020"),
        ("[一]个", None, "1 个"),
        ("[没有]数字", None, None),
    ],
)
def test_given_spans_and_categories(example: str, category: str | None, expected: str) -> None:
    assert shown(numeral_value(*marked(example), category=category)) == expected


@pytest.mark.parametrize(
    ("example", "currency", "unit"),
    [
        ("营收[5]亿元", None, "CNY"),
        ("營收[5]億元", None, "元"),
        ("EPS[5]元", None, "元"),
        ("營收[5]億元", "TWD", "TWD"),
        ("营收[5]亿元", "TWD", "TWD"),
        ("营收[5]亿美元", "TWD", "USD"),
        ("营收新台币9亿元，净利[5]亿元", None, "TWD"),
        ("單位：新台幣。營收[5]億元", None, "TWD"),
        ("人民幣貶值，營收[5]億元", None, "元"),
        ("人民币1元，新台币4元，净利[5]亿元", None, "元"),
        ("营收[5]亿", None, ""),
        ("营收[5]亿", "CNY", "CNY"),
    ],
)
def test_a_currency_is_never_guessed(example: str, currency: str | None, unit: str) -> None:
    value = numeral_value(*marked(example), category="money", currency=currency)
    assert value is not None
    assert value.unit == unit


@pytest.mark.parametrize(
    ("example", "kind", "expected"),
    [
        ("减持[2000万]股", "shares", "20000000 股"),
        ("质押[不超过1,500]，", "shares", "1500 股"),
        ("占[1.51]%", "proportion", "1.51 %"),
        ("[不超过500万股，即总股本的2%]", "proportion", "2 %"),
        ("收购[全部]股权", "proportion", "100 %"),
        ("人民币[约3.2亿]元", "money", "320000000 CNY"),
        ("[不超过6亿元且不低于3亿元]", "money", "300000000..600000000 CNY"),
        ("[5亿美元(约35亿元)]", "money", "500000000 USD"),
        ("以[零元]转让", "money", "0 CNY"),
        ("[十几亿美元]", "money", None),
        ("[数十亿]元", "money", None),
        ("[12%]股权", "shares", None),
        ("[截至2021年6月末]", "date", "2021-06 date"),
        ("3.[5月8日]公告", "date", "--05-08 date"),
        ("本月[15日]", "date", "---15 date"),
        ("[今年上半年]", "date", "--H1 date"),
        ("[3月2日10时至3月3日10时]", "date", "--03-02..--03-03 date"),
        ("[15个交易日后的6个月内]", "date", None),
        ("[近日]", "date", None),
    ],
)
def test_arguments(example: str, kind: str, expected: str | None) -> None:
    assert shown(argument_value(*marked(example), kind)) == expected
