"""Tell a metric's level from its growth and its change, by the words around a figure."""

import re

from core.numerals.metrics import Metric
from core.numerals.units import BASIS_POINTS, PERCENT, POINTS, TIMES

_MOVES = (
    r"增[长加速幅]|成长|衰退|减少|[提上]升|提高|下[降滑跌]|降低|上涨|扩大|[收缩][窄减]|[降跌涨]幅|"
    r"[年季月大][增减]|[同环][增减降]|(?:[同环]比|按[年季月])[增减降升跌]"
)
_BASES = {
    "复合增速": "cagr|复合",
    "同比": "同比|同[增减降]|按年|yoy|年[增减]|[较比][去上]年",
    "环比": "环比|环[增减降]|按[季月]|qoq|mom|[季月][增减]|[较比][上前]一?[季月]",
}
_BASE = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _BASES.items()))
MOVE = re.compile(_MOVES)
_BASE_AFTER = re.compile(r"\s?\(?(?:yoy|qoq|mom|cagr)(?![\s:+-]{0,2}\d)")
_MOVE_AFTER = re.compile(r"的?(?:同比|环比|年复合)?(?:增长|成长|增速|增幅)")
_REACHES_A_LEVEL = re.compile(r"(?:[至到为从自由在]|的|[前原]值?|预[测估]值?)[\s:]?约?\Z")
_REVISION = re.compile(r"[上下][修调]|调[升降高低]")
_ANOTHER_FIGURE = re.compile(r"占|比重|比例|达成率|(?<!不)[高低优逊]于|空间|其中|影响|贡献")
# What may stand before a figure that speaks of the last clause's metric.
CONTINUES = re.compile(
    rf"(?>{_MOVES}|{'|'.join(_BASES.values())}|分别|预[计估期测]|估计|我们|市场|公司|一致|指引|"
    r"引入|新增|对应|调整|共识|彭博|wind|管理层|研究部|法人|前次|上次|区间|之|依次|进一步|逐步|值|于|"
    r"[原前本][先值估次]?|此前|之前|先前|同期|[上下][修调]|调[升降高低]|大幅|小幅|可望|有望|维持|"
    r"[去上今明全]年|[跳增长加少减升降回攀滑达为约至到将则仍虽但并且可的了率是较比从自由在近超过逾高年均和及与、/:+\s\0])*"
)


def figure_name(metric: Metric, unit: str, lead: str, trail: str) -> str:
    """The metric's name for a level, with a suffix for a move, or "" for another figure.

    `lead` is the clause up to the figure, its dates blanked with NUL, and `trail` what follows.
    """
    if unit == TIMES and metric.multiple and not MOVE.search(lead):
        return metric.multiple
    if _ANOTHER_FIGURE.search(lead[-8:]):
        return ""
    trailing = _BASE_AFTER.match(trail)
    base = _BASE.search(trailing[0] if trailing else lead)
    moves = bool(base or MOVE.search(lead) or lead.endswith("+"))
    if unit in (POINTS, BASIS_POINTS):
        return f"{metric.name}变动" if metric.measure == "percent" else ""
    if metric.is_measured_in(unit):
        revised = _REVISION.search(lead[-4:])
        by = (moves or revised) and not _REACHES_A_LEVEL.search(lead)
        return f"{metric.name}变动" if by else metric.name
    if unit in (PERCENT, TIMES) and (moves or _MOVE_AFTER.match(trail)):
        return metric.name + (base.lastgroup or "" if base else "增速")
    return ""
