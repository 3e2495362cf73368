"""The rating, and a target price that stands as a field in a report's margin."""

import re
from collections.abc import Iterator

from core.forecasts.figures import RATING, TARGET_PRICE, Figure, Kind, Place
from core.numerals.expressions import Value
from core.numerals.label_units import stated_unit
from core.numerals.reading import folded_text
from core.numerals.units import YUAN, any_of, is_money
from core.numerals.values import numeral_value
from core.spans import Span

_WORDS = (
    "买入 买进 增持 减持 卖出 持有 中性 中立 推荐 回避 观望 收集 沽售 强推 "
    "强烈推荐 强力买进 强烈买入 谨慎推荐 审慎推荐 谨慎增持 审慎增持 逢低买进 区间操作 "
    "增加持股 降低持股 减少持股 优于大市 弱于大市 同步大市 跑赢行业 跑输行业 "
    "跑赢大市 优于大盘 劣于大盘 落后大盘 超越大盘 "
    "buy hold sell neutral outperform underperform overweight underweight"
)
_WORD = rf"(?<![a-z])(?P<word>{any_of(_WORDS.split())}|(?:strong|trading) buy)(?:-[ab](?![a-z]))?"
_CALLED = r"(?:投资|股票|公司)?(?:评[级等]|建议)"
_MOVE = (
    r"(?:维持|首次|首予|[上下]调|调[升降高低]|初次|重申|不变|maintain|initiat|upgrade|downgrade)"
)
_QUOTE = r"[\s\"「」『』']*"
_EARLIER = r"(?:上次|前次|原|此前|先前|前)"
_RATINGS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"(?:{_MOVE}|给[予与]|予以|覆盖|[至为])[^,。;\n]{{0,24}}?"
        rf"{_WORD}{_QUOTE}(?:\([a-z ]+\))?[的之]?{_CALLED}",
        rf"评[级等](?:[由从自]{_QUOTE}\w{{2,4}}{_QUOTE})?{_MOVE}?[至为]?{_QUOTE}{_WORD}(?!评|:)",
        rf"(?:^|(?<=\t))(?:(?:当前|本次|最新)?{_CALLED}|rating)"
        rf"(?:\({_MOVE}\))?[\s:]*{_MOVE}?"
        rf"(?:\w{{2,4}}\s?→\s?)?{_QUOTE}{_WORD}",
        rf"(?:^|(?<=[\t )])){_WORD}\s?[(/|]\s?{_MOVE}",
        rf"(?:维持|重申|[上下]调至|调[升降]至){_QUOTE}(?!持有|增持|减持|推荐){_WORD}{_QUOTE}(?:[,。;]|$)",
        rf"^{_MOVE}?{_WORD}(?:\s?\(?[a-z ]+\)?)?$",
    )
]
_NOT_OURS = re.compile(
    rf"(?:行业|板块|产业|信用|{_EARLIER}(?<![当目]前))(?:投资)?(?:评[级等])?[\s:\"「]*\Z|《[^》]*\Z"
)
_OLD_RATING = re.compile(
    rf"(?:(?<![当目]){_EARLIER}{_CALLED}[\s:]*|评[级等](?:[由从自]|:(?=.{{2,6}}→)){_QUOTE})"
    + _WORD,
    re.MULTILINE,
)
_TARGET = re.compile(
    rf"(?:^|(?<=[\t |]))(?P<old>{_EARLIER})?(?:未来)?(?:\d+(?:-\d+)?\s?个月|本次|最新|[一半]年)?\s?"
    r"(?:目标股?价[格位]?|合理[价估]值|target price)\s?"
    r"(?P<notes>(?:\([^()\n]{1,16}\)\s?){0,2})[\s:]{0,3}"
    r"(?:[a-z]{2,3}\$?|人民币|新?台币|港[币元]|[$¥])?\s?"
    r"(?P<number>\d[\d,]*(?:\.\d+)?)(?![\d.]*\s?[%年个倍x])",
    re.MULTILINE,
)
_TARGET_BELOW = re.compile(
    r"^(?P<left>(?:[^\t\n\d]+\t)*)目标价(?:\([^()]*\))?(?P<right>(?:\t[^\t\n\d]+)*)\n(?P<below>.+)",
    re.MULTILINE,
)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_LONGEST_FIELD = 60


def _line_at(folded: str, span: Span) -> Span:
    end = folded.find("\n", span.end)
    return Span(folded.rfind("\n", 0, span.start) + 1, len(folded) if end < 0 else end)


def _sentence_at(folded: str, span: Span) -> Span:
    line = _line_at(folded, span)
    start, end = folded.rfind("。", line.start, span.start), folded.find("。", span.end, line.end)
    return Span(max(start + 1, line.start), end + 1 if end >= 0 else line.end)


def ratings_in(text: str, end: int) -> Iterator[Figure]:
    """Up to `end`, where the definitions of all ratings begin. The surest wording comes first."""
    folded = folded_text(text)
    for pattern in (*_RATINGS, _OLD_RATING):
        for found in pattern.finditer(folded, 0, end):
            word, old = Span(*found.span("word")), pattern is _OLD_RATING
            starts = (found.start(), word.start)
            if old or not any(_NOT_OURS.search(folded, max(at - 40, 0), at) for at in starts):
                place = Place(word, _sentence_at(folded, Span(*found.span())))
                yield Figure(
                    place, RATING, "", Value(word.of(text)), Kind.PREVIOUS if old else Kind.FORECAST
                )


def _under_its_heading(text: str, end: int) -> Iterator[Figure]:
    folded = folded_text(text)
    for found in _TARGET_BELOW.finditer(folded, 0, end):
        column = found["left"].count("\t")
        cells = list(re.compile(r"[^\t]+").finditer(folded, *found.span("below")))
        whole = len(cells) == column + 1 + found["right"].count("\t") > 1
        number = _NUMBER.search(folded, *cells[column].span()) if whole else None
        value = number and numeral_value(
            text, Span(*number.span()), category="price", currency=YUAN
        )
        if number and value and is_money(value.unit):
            place = Place(Span(*number.span()), Span(*found.span()))
            yield Figure(place, TARGET_PRICE, "", value, Kind.FORECAST)


def target_prices_in(text: str, end: int) -> Iterator[Figure]:
    folded = folded_text(text)
    yield from _under_its_heading(text, end)
    for found in _TARGET.finditer(folded, 0, end):
        number, line = Span(*found.span("number")), _line_at(folded, Span(*found.span()))
        value = numeral_value(text, number, category="price", currency=YUAN)
        if not value or line.end - line.start > _LONGEST_FIELD or not is_money(value.unit):
            continue
        notes = (stated_unit(note) for note in re.findall(r"\((.*?)\)", found["notes"]))
        unit = next((one.unit for one in notes if one and is_money(one.unit)), value.unit)
        kind = Kind.PREVIOUS if found["old"] or "前" in found["notes"] else Kind.FORECAST
        yield Figure(
            Place(number, line), TARGET_PRICE, "", Value(value.value, value.end, unit), kind
        )
