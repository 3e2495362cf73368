import pytest

from core.numerals.finder import find_numerals
from core.numerals.rules import matching_rule
from core.spans import Span


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("營收減少16億元", ["change"]),
        ("净利增加约1-2亿美元", ["change", "change"]),
        ("EPS同比-0.2元", ["change"]),
        ("增加2亿元至9亿元", ["change", None]),
        ("增加至5亿元", [None]),
        ("增长5%，提升2个百分点，增加3倍，减少2个月", [None] * 4),
        ("产能增加5万吨，门店减少20家", ["Quantity_relative"] * 2),
        ("产能增加到5万吨", [None]),
        ("8日下午2:30", [None, "time", "time"]),
        ("9:15-9:25", ["time"] * 4),
        ("亏损收窄6亿元至9亿元", ["change", None]),
        ("上午9时15分", ["time", "time"]),
        ("换股比例1:10，大涨30点", [None] * 3),
        ("前五大客戶，全球第3大廠，排名第2，TOP10", ["Ranking"] * 4),
        ("目前3大产品，前9个月，第3季，此前5名员工", [None, None, "date", None]),
    ],
)
def test_rare_categories(text: str, expected: list[str | None]) -> None:
    fired = [matching_rule(text, span) for span in find_numerals(text)]
    assert [rule and rule.category for rule in fired] == expected


def test_a_span_that_holds_a_range_hyphen() -> None:
    rule = matching_rule("增加1-2亿元", Span(3, 5))
    assert rule is not None
    assert rule.name == "amount of money gained or lost"
