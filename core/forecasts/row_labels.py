"""What the label of a table's row says: its metric, its unit, and whose figures follow."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.forecasts.figures import Kind
from core.forecasts.kinds import CONSENSUS, GUIDANCE, PREVIOUS
from core.numerals.label_units import LabelUnit, stated_unit
from core.numerals.metrics import Metric, metric_named
from core.numerals.units import PERCENT, TIMES, is_money

_OF_FIGURES = (PERCENT, TIMES)
_NOTE = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_BEFORE = re.compile(
    r"^(?:[一二三四五六七八九十\d]{1,2}[、.]|其中:|[加减]:|[-*·]|全面|最新|摊薄后?|稀释后?|基本|完全|加权|平均|合并|销售(?=[毛净])|综合|整体|公司|"
    r"税后(?=eps|每股)|调整后(?=eps|每股)|预[测估]|动态|diluted|basic)+"
)
_AFTER = re.compile(
    r"(?:[-_/,:*]|最新|股本|全面|摊薄|稀释|基本|加权|平均|合计|总计|净额|预[测估]值?)+$"
)
_TRAILING_UNIT = re.compile(
    r"(?:[/,:]|(?<=[^百千佰仟万亿美港]))((?:人民币|新?台币)?[十百佰千仟]?[万亿]?[美港]?元|%|倍|百万)$"
)
_OWNERS_PROFIT = re.compile(
    r"(?:本期|税后|净利润?|归属[于予]?)*(?:母公司|上市公司|本公司|普通股)(?:普通股|股东|业主|所有者|[的之])*"
    r"(?:本期|税后|应占)*(?:净利润?|纯益|净损益|利润|溢利)|(?:本期)?净利润?归属于?母公司(?:业主)?"
)
_GROWTH = re.compile(
    r"(?P<quarterly>(?:环比|qoq|q/q|季(?=[增成]))(?:增[长速减]?率?|成长率?|变[动化])?)$"
    r"|(?:(?:同比|yoy|y/y|按年|年(?=[增成]))(?:增[长速减]?率?|成长率?|变[动化]率?|growth)?|增长比?率?|增[速幅]|增减|成长率?|growth|\+/-|±)(?:yoy|同比)?$"
)
_OWN = r"调整后|修正后|本次|[现新]预[测估]|最新预[测估]|现值|新值|^新$|^new$|^revised$|我们|本行"
_KINDS = re.compile(
    rf"(?P<previous>(?:{PREVIOUS}|修正前|旧预[测估]|旧值|^[旧原]$|^old$|^previous$)(?:预[测估])?值?)"
    rf"|(?P<consensus>(?:市场)?(?:{CONSENSUS})值?)|(?P<guidance>(?:公司)?(?:{GUIDANCE}))|(?P<forecast>(?:{_OWN})(?:预[测估])?值?)"
)


class RowLabel(NamedTuple):
    metric: Metric | None  # None in a row that goes on from the one above, such as 同比
    growth: str  # 同比, 环比 or ""
    unit: LabelUnit | None
    kind: Kind | None


def kind_named(words: str) -> Kind | None:
    found = _KINDS.search(words)
    return Kind(found.lastgroup or "") if found else None


def unit_in(words: str) -> LabelUnit | None:
    """The unit that a title or a table's corner states."""
    said = re.findall(r"单位\s?[:为/]?\s?([^\s();。]+(?: (?:mn?|bn?)\b)?)", words)
    notes = [
        part
        for note in (*said, *_NOTE.findall(words))
        for part in (note, *re.split("[,;、/]", note))
    ]
    loose = words.split()
    stated = map(stated_unit, (*notes, *map("".join, pairwise(loose)), *loose))
    units = [
        one
        for one in stated
        if one and (one.power or one.unit in _OF_FIGURES or is_money(one.unit))
    ]
    return max(units, key=lambda one: (one.power, one.unit != "%"), default=None)


def _metric(name: str) -> Metric | None:
    bare = _AFTER.sub("", name)
    for spelling in (name, bare, _BEFORE.sub("", bare)):
        if metric := metric_named(spelling) or metric_named(spelling.replace(" ", "")):
            return metric
    if _OWNERS_PROFIT.fullmatch(bare):
        return metric_named("归母净利润")
    # A name in two languages: 每股收益EPS.
    both = re.fullmatch(r"([\u4e00-\u9fff]+) ?([a-z/ ]+)", bare)
    return metric_named(_BEFORE.sub("", both[1])) if both else None


@lru_cache(maxsize=4096)
def read_label(words: str) -> RowLabel | None:
    """None for a label that is not wholly understood: 手机业务收入 is not 收入."""
    notes = _NOTE.findall(words)
    name = re.sub(r"(?<![a-z]) | (?![a-z])", "", _NOTE.sub("", words)).strip()
    unit = unit_in(words)
    if trailing := _TRAILING_UNIT.search(name) or re.fullmatch("(%)", name):
        unit, name = stated_unit(trailing[1]), name[: trailing.start()]
    if name.startswith("%") and _GROWTH.fullmatch(name, 1):
        unit, name = stated_unit("%"), name[1:]
    kind = next(filter(None, map(kind_named, notes)), None)
    if name.startswith(("前", "原")) and _metric(name[1:]):  # 前EPS预测值
        kind, name = Kind.PREVIOUS, name[1:]
    if not _metric(name) and (said := _KINDS.search(name)):
        kind, name = (
            Kind(said.lastgroup or ""),
            (name[: said.start()] + name[said.end() :]).strip("-_:"),
        )
    grows = next(
        filter(None, map(_GROWTH.search, (name, *(one.strip("%, ") for one in notes)))), None
    )
    growth = "" if not grows else "环比" if grows["quarterly"] else "同比"
    name = _GROWTH.sub("", name).strip("-_ ")
    if any(re.search(r"扣[非除]|占|业务|分$", note) for note in notes):
        return None
    if not name:
        return RowLabel(None, growth, unit, kind) if growth or kind else None
    metric = _metric(name)
    if (
        metric
        and metric.name == "净利润"
        and any("母" in note and "含" not in note for note in notes)
    ):
        metric = metric_named("归母净利润")
    return RowLabel(metric, growth, unit, kind) if metric else None
