"""Which of a sentence's figures belong in a table of forecasts, and with which sign."""

import re
from decimal import Decimal

from core.forecasts.figures import TARGET_PRICE, Kind
from core.forecasts.periods import months_since
from core.numerals.expressions import Expression, Value
from core.numerals.growth import MOVE
from core.numerals.metrics import Metric
from core.numerals.subjects import Subject
from core.numerals.units import TIMES

_LOSS = re.compile(r"(?:亏损?|净损)(?:分别|[为达约]|[收扩][窄大]至)*\Z")
_FALL = re.compile(
    r"(?:下[降滑跌]|减少|衰退|降低|[年季月]减|[比年同环][减降跌])(?:分别|超过|[了约超近逾])*\Z"
)
_SUPPOSED = re.compile(
    r"(?:假[设如]|若(?!干)|如果)(?!.*(?:我们|预[计估测]|给予))|(?:乐观|悲观)(?:情[景境形况]|假设)"
    r"|每(?:增加|提[升高]|下降|变动|[升贬]值)"
)
_OF_ANOTHER_TIME = re.compile(
    r"(?:[去上]年同期(?!.*[至到])[^,;()]*|(?:[上前]一?个?[年季月]度?|去年)[的为约]*)\Z"
)
_PRICE = "股价|现价|市值|收盘价"
_AT_TODAYS_PRICE = re.compile(rf"(?:{_PRICE})[^;]*\Z")
_VALUED_AT = re.compile(rf"(?:给予|可比|同业|行业|历史|目标价)(?!.*(?:{_PRICE}))[^;]{{0,24}}\Z")
_SMALLEST_AMOUNT = 10_000


def is_wanted(found: Expression, metric: Metric, name: str, before: str) -> bool:
    """`name` is the metric's with its suffix, and `before` the sentence up to the figure's list."""
    if name.endswith("变动") or metric.name in ("股价", "市值") or _SUPPOSED.search(before):
        return False
    if found.value.unit == TIMES or metric.measure == "multiple":
        # A single multiple is mostly the yardstick behind the target price.
        listed = found.group_size > 1 or _AT_TODAYS_PRICE.search(before)
        return bool(listed) and not _VALUED_AT.search(before)
    if name != metric.name:  # The +5% of 较前值+5% is a revision, not growth.
        bare = name.endswith("增速") and not MOVE.search(before[-12:]) and before.endswith("+")
        return metric.name != TARGET_PRICE and not bare
    if _OF_ANOTHER_TIME.search(before[-24:]):
        return False
    if metric.measure != "money":
        return True
    large = abs(Decimal(found.value.value)) >= _SMALLEST_AMOUNT
    return not large if metric.per_share else large or not found.value.value


def is_placed(found: Expression, subject: Subject, period: str, kind: Kind, date: str) -> bool:
    """Whether a figure has the period that its kind needs."""
    metric = subject.metric
    if not metric or metric.timeless:
        return True
    if not period:
        return kind not in (Kind.ACTUAL, Kind.PREVIOUS) and found.group_size == 1
    first, _, last = period.partition("/")
    if last and first[:4].isdecimal() and first[:4] != last[:4]:
        return subject.name != metric.name  # Growth may span years; a sum over them is no level.
    # 2026年累计 is only a part of its year.
    ended = (months_since(period, date) or 0) >= 0
    return kind is not Kind.ACTUAL or (ended and metric.headline and metric.measure != "multiple")


def signed(value: Value, before: str, *, moves: bool) -> Value:
    """A loss or a fall is negative, though it is written without a sign."""
    if not (_FALL if moves else _LOSS).search(before[-10:]):
        return value
    ends = sorted(-abs(Decimal(end)) for end in (value.value, value.end) if end is not None)
    return Value(ends[0], ends[1] if len(ends) > 1 else None, value.unit)
