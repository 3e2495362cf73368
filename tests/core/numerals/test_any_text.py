"""What holds of every numeral function on any text."""

import time
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.numerals.finder import find_numerals
from core.numerals.rules import matching_rule
from core.numerals.subjects import metric_and_period
from core.numerals.values import argument_value, numeral_value
from core.spans import Span

PIECES = (
    "0 1 2 12 30 112 2019 1.5 1,000 ５ ٣ - ~ 至 / 、 . : ， 。 ( ) % Q H 年 月 日 季 上半年 民國 "
    "万 亿 千 百 十 零 〇 一 二 两 三 壹 拾 点 分之 成 元 角 股 US$ 倍 前 第 增加 营收 EPS "
    "下午 \ud83d"
)
texts = st.lists(st.sampled_from([*PIECES.split(), " "]) | st.characters(), max_size=12).map(
    "".join
)


def ask_everything(text: str, span: Span) -> None:
    categories = (None, "date", "money", "None")
    values = [numeral_value(text, span, category=category) for category in categories]
    values += [argument_value(text, span, kind) for kind in ("money", "proportion", "date")]
    for value in values:
        if value and isinstance(value.value, Decimal):
            digits = format(value.value, "f")
            assert "." not in digits or not digits.endswith("0")
    metric_and_period(text, span)
    matching_rule(text, span)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(texts, st.integers(-2, 20), st.integers(-2, 20))
def test_nothing_raises(text: str, start: int, end: int) -> None:
    found = find_numerals(text)
    assert all(0 <= span.start < span.end <= len(text) for span in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    for span in [*found, Span(start, end)]:
        ask_everything(text, span)


@pytest.mark.parametrize(
    "piece", ["营收5亿元，", "1/", "1-", "9", "一", "2019/", "(1", "1 ", "1,000"]
)
def test_a_long_passage_is_not_quadratic(piece: str) -> None:
    text = piece * (5000 // len(piece))
    started = time.process_time()
    for span in find_numerals(text):
        ask_everything(text, span)
    assert time.process_time() - started < 3
