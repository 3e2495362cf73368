import pytest

from core.numerals.finder import find_numerals
from core.spans import Span


def found(text: str) -> str:
    return " ".join(span.of(text) for span in find_numerals(text))


@pytest.mark.parametrize(
    ("text", "numerals"),
    [
        ("Model 3 1.5万辆", "3 1.5"),
        ("5G帶動3Q19的EPS3.64元", "5 3 19 3.64"),
        ("作价1,234,567.89元。", "1,234,567.89"),
        ("營收１，２００．５萬", "１，２００．５"),
        ("门店增至100，200家在华东", "100 200"),
        ("出资3，500万元", "3，500"),
        ("展望4Q18,120家客户", "4 18 120"),
        ("MoM-13.1%，YoY+5%", "-13.1 5"),
        ("同比-5%，EPS-0.3，净利−2亿元", "-5 -0.3 −2"),
        ("5%-10%，1-2个，3亿元-5亿元，8元/股-9元/股", "5 10 1 2 3 5 8 9"),
        ("2021-03-08，3月2日-9日，1Q21-3Q21，2021E-2023E", "2021 03 08 3 2 9 1 21 3 21 2021 2023"),
        ("-5%~-3%，-8%--6%", "-5 -3 -8 -6"),
        ("营收5亿元-3%，4Q20-7%", "5 -3 4 20 -7"),
        ("增速 10.2% -3.5%", "10.2 -3.5"),
        ("2021 -2023年", "2021 2023"),
        ("Sub-6G与COVID-19——3个变数", "6 19 3"),
        ("", ""),
    ],
)
def test_digit_runs(text: str, numerals: str) -> None:
    assert found(text) == numerals


@pytest.mark.parametrize(
    ("text", "numerals"),
    [
        ("市占三成，募資兩億", "三 兩"),
        ("赔偿三千五百万元", "三千五百"),
        ("前五大客户第四季拉货", "五 四"),
        ("持股百分之三十，超过三分之一", "百分之三十 三分之一"),
        ("人民币贰仟伍佰万元整", "贰仟伍佰"),
        ("二〇二一年三月八日", "二〇二一 三 八"),
        ("成长三到四成，在大陆两家工厂", "三 四 两"),
        ("排名第一，订单近千万元", "一 千"),
        ("一般而言进一步十分看好万科、三星和统一", ""),
        ("一个一成不变的第三方，第一时间用三元材料", ""),
        ("千万不要，万一，单位：千元，数十亿元，十几亿元", ""),
        ("陆家嘴上周五家电股，双十一，十四五规划，上一年", ""),
        ("3千万元，5百万美元，20多万股", "3 5 20"),
    ],
)
def test_chinese_numerals(text: str, numerals: str) -> None:
    assert found(text) == numerals


def test_offsets_count_code_points() -> None:
    assert find_numerals("🚀𠮷\u200c增长5%") == [Span(5, 6)]
