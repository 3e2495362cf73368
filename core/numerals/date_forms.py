"""The ways a piece of a date is written, and how surely each is a date."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from core.numerals import chinese
from core.numerals.units import LIST_MARK, RANGE_MARK, SCALE, UNIT


class Certainty(IntEnum):
    POSSIBLE = 1  # A date only if the numeral's category says so: 11/20.
    LIKELY = 2  # A date unless the category says otherwise: 2019 with no 年.
    SURE = 3


class Form(NamedTuple):
    """A pattern with groups among year, roc (a 民国 year), month, day, quarter and half.

    `quarters` and `months` count from the start of the year, as in 前三季 and 9M19.
    """

    certainty: Certainty
    pattern: re.Pattern[str]


# A PDF may break a line anywhere in a date.
_SPACE = r"\s{0,4}"
_CHINESE = "一二三四五六七八九"
_START = rf"(?<![\d{_CHINESE}十])(?<!\d\.)"
_YEAR = r"(?:19|20)\d\d"
_ROC = r"1[0-2]\d"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_ANY_MONTH = rf"(?:{_MONTH}|十[一二]?|[{_CHINESE}])"
_ANY_DAY = rf"(?:{_DAY}|[二三]?十[{_CHINESE}]?|[{_CHINESE}])"
_QUARTER = "[1-4一二三四]"
_MARK = rf"{_SPACE}(?:{RANGE_MARK}|{LIST_MARK}){_SPACE}"
_ENDS = rf"(?!\d|\.\d|{_SPACE}(?:%|{SCALE}|元|倍))"
_UNMEASURED = rf"(?!\d|[.,]\d|{_SPACE}(?:{SCALE}|{UNIT}))"
_FISCAL = rf"{_SPACE}(?:财年|学年|会计年度|年度?)"
_SUFFIX = r"(?:[aef](?![a-z]))"

_DURATION_WORDS = (
    "未来 过去 连续 为期 期限 期为 限为 成立 超过 长达 历时 历经 经过 深耕 拥有 延后 延迟 递延 "
    "近 满 逾 达 约 第 每 前 仅 这"
)
_NOT_AFTER_A_DURATION_WORD = "".join(f"(?<!{word})(?<!{word} )" for word in _DURATION_WORDS.split())
# The lookahead spares most characters the long row of lookbehinds.
_POINT = rf"(?=[\d{_CHINESE}]){_NOT_AFTER_A_DURATION_WORD}{_START}"
_NO_DURATION_FOLLOWS = (
    r"(?=[^\W\d]|[\d、/~-])(?![期来内间后多]|前(?![值次预三])"
    r"|以[上下内]|左右|的?(?:历史|经验|时间|老))"
)


def _shares(unit: str, number: str) -> str:
    """A lookahead for the rest of a range or list whose unit is written once, at the end."""
    return rf"(?=(?:{_MARK}{number}){{1,11}}{unit})"


def _numeric(year: str) -> str:
    return rf"(?<!\d){year}(?P<mark>[-/.])(?P<month>{_MONTH})(?P=mark)(?P<day>{_DAY}){_ENDS}"


_PART = r"(?:q(?P<quarter>[1-4])|h(?P<half>[12]))"
_SHORT_ROC = rf"(?P<roc>{_ROC})/(?P<month>{_MONTH})(?:/(?P<day>{_DAY}))?"
_MORE_QUARTERS = _shares("季度", _QUARTER)
_LONG_OR_SHORT_YEAR = rf"(?P<year>{_YEAR}|\d\d)"
_NOT_A_TICKER_OR_AMOUNT = (
    rf"(?!{_SPACE}\.?(?:t[tw]|hk)|(?:{_MARK}[\d.]{{1,9}}){{1,5}}(?:{SCALE}|{UNIT}))"
)
_BARE_YEAR = (
    rf"(?<![$¥币(])(?<![元股]\):)(?P<year>199\d|20[0-3]\d){_UNMEASURED}{_NOT_A_TICKER_OR_AMOUNT}"
)

# Each form has a sign, which is quick to look for and which any text that has the form holds.
_ANY_SIGN = re.compile(r"[年月日季半国a-z/-]|\d{4}|\.\d\d?\.")
_IN_THREE = r"[-/.]\d\d?[-/.]"
_LISTED = rf"[\d{_CHINESE}十]\s*[-~〜至到/、和及与以]"
_ROC_YEAR = r"1(?<!\d1)\d\d\s*年"
_SHORT_YEAR = r"\d(?<!\d\d)\d\s*[财学会年]"
_FOUR_DIGITS = r"[12]\d{3}(?!年)"

_SURE = [
    (_IN_THREE, _numeric(f"(?P<year>{_YEAR})")),
    (
        _IN_THREE,
        rf"{_START}(?P<roc>{_ROC})(?P<mark>[/.])(?P<month>\d\d)(?P=mark)(?P<day>\d\d){_ENDS}",
    ),
    (_IN_THREE, rf"{_START}(?P<roc>{_ROC})\.(?P<month>{_MONTH})\.(?P<day>{_DAY}){_ENDS}"),
    ("/", rf"(?<=/\d\d[-~至])(?P<month>{_MONTH})/(?P<day>{_DAY}){_ENDS}(?!/)"),
    ("/", rf"{_START}(?P<month>{_MONTH})/(?P<day>{_DAY})/(?P<year>{_YEAR}){_ENDS}"),
    (
        "民国",
        rf"民国{_SPACE}(?P<roc>\d{{1,3}}|[{_CHINESE}十百零〇○]{{1,5}})(?:{_FISCAL}|(?={_MARK}))",
    ),
    ("年", rf"(?<!\d)(?P<year>{_YEAR}|{chinese.YEAR}){_FISCAL}"),
    (_LISTED, rf"{_START}(?P<year>{_YEAR}){_shares(_FISCAL, '(?:20)?[0-9][0-9]')}"),
    (
        _ROC_YEAR,
        rf"{_POINT}(?P<roc>{_ROC}){_SPACE}年(?:度|(?={_SPACE}(?:{_ANY_MONTH}{_SPACE}月|第|[上下]半|q)))",
    ),
    ("年度", rf"{_POINT}(?P<roc>{_ROC}){_shares('年度', _ROC)}"),
    (_ROC_YEAR, rf"(?:(?<={_ROC}[-~至])|(?<={_ROC}年[-~至]))(?P<roc>{_ROC})年度?"),
    ("fy", rf"fy{_SPACE}{_LONG_OR_SHORT_YEAR}{_ENDS}{_SUFFIX}?"),
    ("q", rf"{_START}(?P<quarter>[1-4])q(?:'|fy)?{_LONG_OR_SHORT_YEAR}{_ENDS}{_SUFFIX}?"),
    ("h", rf"{_START}(?P<half>[12])h(?:'|fy)?{_LONG_OR_SHORT_YEAR}{_ENDS}{_SUFFIX}?"),
    ("[qh]", rf"{_START}{_LONG_OR_SHORT_YEAR}[ /.-]?{_PART}(?!\d\d)"),
    ("[qh]", rf"{_PART}(?:'|[ /]?(?=20\d\d)){_LONG_OR_SHORT_YEAR}{_ENDS}"),
    (
        "月",
        rf"{_START}(?P<month>{_ANY_MONTH}){_SPACE}月份?(?:{_SPACE}(?P<day>{_ANY_DAY}){_SPACE}[日号])?",
    ),
    (_LISTED, rf"{_START}(?P<month>{_ANY_MONTH}){_shares(_SPACE + '月', _ANY_MONTH)}"),
    (
        r"\.\d\d?月",
        rf"(?<=\d\.)(?P<month>{_MONTH})月(?P<day>{_DAY})日",
    ),  # After a list number: 7.6月26日
    ("季", r"[前首](?P<quarters>[23两二三])个?季度?"),
    (
        "季",
        rf"第{_SPACE}(?P<quarter>{_QUARTER})(?:{_SPACE}季度?|{_shares('季', f'第?{_QUARTER}')})",
    ),
    ("季", rf"(?<=第{_QUARTER}[、~至到及与和-])(?P<quarter>{_QUARTER})季度?"),
    ("fy", rf"{_START}{_LONG_OR_SHORT_YEAR}fy"),
    ("m", rf"{_START}(?P<year>{_YEAR})m(?P<month>{_MONTH}){_ENDS}"),
    ("m", rf"(?<=m\d[-~])m(?P<month>{_MONTH}){_ENDS}"),
    ("季", r"(?P<quarter>首)季度?"),
    ("半", r"(?P<half>[上下])半财?年度?"),
]
_LIKELY = [
    (
        "季",
        rf"(?<![上下]){_POINT}(?P<quarter>{_QUARTER})(?:{_SPACE}季[度报]|{_MORE_QUARTERS})",
    ),
    ("m", rf"{_START}(?P<months>[2-9]|1[01])m(?P<year>[12]\d){_ENDS}"),
    ("q", rf"{_START}(?P<quarter>[1-4])(?:q|{_shares('q', '[1-4]')})"),
    ("q", r"q(?P<quarter>[1-4])(?![\d](?![\d.]*[%亿万元]))"),
    ("h", rf"{_START}(?P<half>[12])h(?![a-z])"),
    ("h", r"(?<![a-z])h(?P<half>[12])(?![a-z\d])"),
    ("/", rf"{_START}(?P<month>{_MONTH})/(?P<year>{_YEAR}){_ENDS}"),
    ("[-/]", rf"{_START}(?P<year>{_YEAR})[-/](?P<month>{_MONTH}){_ENDS}(?![-/][\d]|{_SUFFIX})"),
    # The other end of a range tells these from a list of three figures and from a fraction.
    ("/", rf"{_START}{_SHORT_ROC}(?=[-~至]{_ROC}/)"),
    ("/", rf"(?:(?<=/\d[-~至])|(?<=/\d\d[-~至])){_SHORT_ROC}{_ENDS}"),
    (_ROC_YEAR, rf"{_POINT}(?P<roc>1(?:0[1-9]|[12]\d)){_SPACE}年{_NO_DURATION_FOLLOWS}"),
    (
        _SHORT_YEAR,
        rf"{_POINT}(?P<year>[0-3]\d){_SPACE}(?:财年|年度|年(?={_SPACE}(?:{_ANY_MONTH}{_SPACE}月|[上下]半|q)))",
    ),
    (_SHORT_YEAR, rf"{_POINT}(?P<year>0\d|1[1-9]|2\d){_FISCAL}{_NO_DURATION_FOLLOWS}"),
    (
        _LISTED,
        rf"{_POINT}(?P<year>1[1-9]|2\d){_shares(_FISCAL + _NO_DURATION_FOLLOWS, '[12][0-9]')}",
    ),
    ("[aef]", rf"{_START}(?P<year>{_YEAR}|[12]\d){_SUFFIX}"),
    (_FOUR_DIGITS, _START + _BARE_YEAR),
    (
        "日",
        rf"{_POINT}(?<!起)(?<!\d月)(?P<day>{_DAY}){_SPACE}日(?![元圆币内均线]|之?[内后]|移动|平均)",
    ),
]
_POSSIBLE = [
    (r"\d{7}", rf"{_START}(?P<year>{_YEAR})(?P<month>[01]\d)(?P<day>[0-3]\d){_ENDS}"),
    (r"\d{7}", rf"{_START}(?P<roc>{_ROC})(?P<month>[01]\d)(?P<day>[0-3]\d){_ENDS}"),
    (r"\.\d", rf"{_START}(?P<year>{_YEAR})\.(?P<month>{_MONTH}){_ENDS}"),
    ("/", rf"{_START}(?P<month>{_MONTH})/(?P<day>{_DAY}){_ENDS}(?!{_SPACE}[年季])"),
    (_FOUR_DIGITS, rf"{_START}(?P<year>{_YEAR}){_ENDS}"),
]


@cache
def _forms(at_least: Certainty) -> tuple[list[tuple[int, Form]], list[re.Pattern[str]]]:
    """Each form with the place of its sign, and the signs."""
    tiers = {Certainty.SURE: _SURE, Certainty.LIKELY: _LIKELY, Certainty.POSSIBLE: _POSSIBLE}
    wanted = [(rank, *form) for rank, tier in tiers.items() if rank >= at_least for form in tier]
    signs = list(dict.fromkeys(sign for _, sign, _ in wanted))
    return (
        [(signs.index(sign), Form(rank, re.compile(pattern))) for rank, sign, pattern in wanted],
        [re.compile(sign) for sign in signs],
    )


def forms_for(folded: str, at_least: Certainty) -> list[Form]:
    """The forms that may occur in a text, the first to claim its characters first."""
    if not _ANY_SIGN.search(folded):
        return []
    forms, signs = _forms(at_least)
    seen = [sign.search(folded) for sign in signs]
    return [form for place, form in forms if seen[place]]
