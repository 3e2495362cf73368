"""Chinese numerals: which of them state a figure, and what number they spell."""

import re
from decimal import Decimal
from functools import lru_cache

from core.numerals.units import CURRENCIES, any_of

DIGITS = "零〇○一二两三四五六七八九壹贰叁肆伍陆柒捌玖"
TO_ARABIC = str.maketrans(DIGITS, "0001223456789123456789")

YEAR = "(?:二[零〇○0]|一九)[零〇○0一二三四五六七八九]{2}"
_PLAIN = "[零〇一二两三四五六七八九十百千万亿]{1,24}(?:点[零〇一二三四五六七八九]{1,6}[万亿]{0,2})?"
# The bankers' forms are a run of their own, or 大陆三家 would open with a six.
_BANKERS = "[壹贰叁肆伍陆柒捌玖拾][拾佰仟万亿][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{0,24}"
NUMBER = rf"{YEAR}(?=\s?年)|{_BANKERS}|{_PLAIN}(?:分之{_PLAIN})?"

_MONEY = any_of(word for word in CURRENCIES if not word.isascii() and len(word) > 1)
_ANY_NUMBER_BEFORE = (
    rf"{_MONEY}|成(?![长本交为立员功分份都品熟果效就]|不变)|倍|个?百分点|个基点|个多?月|个季度?|"
    r"个(?:交易|工作|自然)日|年(?!一度|级|四季)|月(?!天)|季[度报]|"
    r"元(?:[^\w]|$|[的整获收转受出购])"
)
# 一 before a counter is the indefinite article.
_SEVERAL_BEFORE = (
    r"个(?![股人别])|家(?![电族居具])|名|位(?!数|一体)|座|款|笔|项(?!目)|条(?!件)|次(?![元方])|"
    r"天(?![然控])|周(?![年期])|吨|辆|台(?![湾积股河])|日(?=[内起])"
)
_AND_OTHERS = r"(?:[~至到、-][一二两三四五六七八九十]{1,3})?[多余]?"
_STATES_ONE = re.compile(rf"{_AND_OTHERS}(?:{_ANY_NUMBER_BEFORE})")
_STATES_SEVERAL = re.compile(rf"{_AND_OTHERS}(?:{_SEVERAL_BEFORE})")
_STATES_MANY = re.compile(r"[多余]?[万亿]?[元圆股人户]|[多余][万亿]")
_PLACE = re.compile(r"[大名位强季高]|个?季度|[^\w]|$|的")
_ROUGHLY = tuple("近逾超过约破达上")
_ENDS_A_WORD = re.compile(r"(?:[数几第届]|星期|礼拜|[上本下]周|双)\Z|\d\s?[多余]?\Z")
_ONE_ENDS_A_WORD = tuple("统唯单同每这那之逐任其进新上下后前哪某又另")


def states_figure(folded: str, start: int, end: int) -> bool:
    """Whether a match of `NUMBER` is a figure, and not part of an ordinary word or name."""
    word, before = folded[start:end], folded[max(0, start - 1) : start]
    if "分之" in word:
        return True
    if word == "一一":
        return False
    if word[0] in "百千万亿":
        # 近千万元 is an amount; 单位:千元 and 千万不要 are not.
        counted = word[-1] in "万亿" or _STATES_MANY.match(folded, end)
        return before in _ROUGHLY and word not in ("万", "万一") and bool(counted)
    if (before == "第" or (before in ("前", "首") and word != "一")) and _PLACE.match(folded, end):
        return True
    if before == "月" and folded.startswith(("日", "号"), end):
        return True
    if _ENDS_A_WORD.search(folded, max(0, start - 3), start) or folded.startswith("几", end):
        return False
    if word == "一" and before in _ONE_ENDS_A_WORD:
        return False
    if len(word) > 1 and (word[-1] in "万亿" or _STATES_MANY.match(folded, end)):
        return True
    if _STATES_ONE.match(folded, end):
        return word != "零" or folded.startswith("元", end)
    return word not in ("一", "二", "零") and bool(_STATES_SEVERAL.match(folded, end))


@lru_cache(maxsize=1024)
def spelled_number(word: str) -> Decimal | None:
    """The number that a run of Chinese or Arabic digits spells, or None if it spells none."""
    whole, _, fraction = word.partition("点")
    digits = whole.translate(TO_ARABIC)
    if not digits.isdecimal():
        # Slow to import, and most texts never need it.
        import cn2an  # type: ignore[import-untyped]

        try:
            spelled = "一" + whole if whole.startswith(tuple("百千万亿")) else whole
            digits = str(int(cn2an.cn2an(spelled, "normal")))
        except (ValueError, KeyError, IndexError):
            return None
    fraction = fraction.translate(TO_ARABIC) or "0"
    return Decimal(f"{digits}.{fraction}") if fraction.isdecimal() else None
