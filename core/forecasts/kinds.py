"""Whose figure it is, by the words before it: the author's, the company's or the market's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.forecasts.figures import Kind

_FORESEES = r"(?:预[计估期测]|估[计算]?|测算|推估)"
_MOVES = r"(?:[上下][调修]|调[升降高低整]|提[高升]|降低)"
_WE = r"(?:我们|本行|本中心|研究[部员]|本?投顾|分析师)"
PREVIOUS = (
    r"前值|原值|原为|调整前|[前原]预[测估]|前次|上次|[原本前]估|原[先本](?!的?[业产])|原预[计期]"
    rf"|(?:此前|之前|先前|早前)(?:{_WE}|的)?(?:盈利)?(?:{_FORESEES}|值|为|分别|目标价)"
    r"|(?<=\()(?:[原前]|此前|之前|先前)(?=[\d: ]|目标价|eps)|[原前](?=目标价)(?<![目当]前)"
)
CONSENSUS = (
    rf"(?:市场|彭博|wind|万得|bloomberg|法人|外资|机构)的?(?:普遍|一致|平均|此前|原先|原本)*{_FORESEES}"
    r"|一致预[期测]|市场共识|consensus"
)
GUIDANCE = (
    r"指引|(?:公司|官方|法说会?)的?财测|guidance|业绩[预承][告诺]|预[告增减亏盈]|力争|(?:经营|考核|业绩|预算)目标"
    rf"|(?<!中金)(?:公司|管理层|经营层|董事长|总经理|[财执]行?务?长|法说会?)(?:[则亦也并还方面]|此前|表示|指出|,)*"
    rf"(?:{_FORESEES}(?!值)|展望|目标(?!股?价)|计划|规划|看好|力拼|承诺)"
    r"|(?:公司|管理层)(?:[于在]法说会?[中上]?)?(?:表示|指出)(?=.{0,16}(?:[可有]望|目标|将))"
)
_CUES = re.compile(
    # 符合预期 foresees nothing, but 优于我们预期的3% does quote a forecast.
    rf"(?P<agrees>符合(?:{_WE}|市场|此前|之前|先前|的)*{_FORESEES}(?!值?\())"
    rf"|(?P<against>(?:符合|[超好优高低逊差强弱]于?|超[出过]|不[及如]|略?[低高]|达到|较|与)(?:{_WE}|此前|之前|先前|原先|的)*"
    rf"{_FORESEES}值?)"
    rf"|(?P<previous>{PREVIOUS})|(?P<consensus>{CONSENSUS})"
    rf"|(?P<revises>(?:{_MOVES}|维持|给予|看好)公司{_FORESEES}?"
    r"|(?<!公司|理层|市场|法人)(?:[上下][调修]|调[升降]|(?:维持|调整)(?=\d+[^\d.%]|fy)))"
    rf"|(?P<guidance>{GUIDANCE})"
    rf"|(?P<own>{_WE}(?!的?(?:看到|注意到|观察到)))"
    rf"|(?P<foresees>(?<![低高评]){_FORESEES}(?<!估(?=值))|[有可]望|上看|挑战|将(?=[达为增成有实]))"
    r"|(?P<reports>(?:公[告布]|发布|披露|自结|快报|录得)(?!.{0,12}(?:预[告增减亏盈]|指引|财测|目标)))"
    r"|(?P<open>\()|(?P<close>\))|(?P<clause>[,;])"
)
_COMPARES = re.compile(r"(?:符合|[于出过及如较与比超])(?:此前|之前|先前)?\Z")
_REVISED_FROM = re.compile(r"[由从自](?:原先?|此前|之前|先前|预[测估]|的|约)*\Z")
_REVISED_TO = re.compile(rf"[^,;]{{0,50}}?(?:{_MOVES}|修正)[^,;]{{0,8}}?[至到为]")
_REVISES = re.compile(r"[上下][调修]|调[升降高低整]")
# What a company aims at says nothing of who expects the figures after it.
_AIM = re.compile(r"目标|计划|规划|看好|力[拼争]|承诺")
OF_OTHERS = (Kind.GUIDANCE, Kind.CONSENSUS)
_KINDS = {
    "previous": Kind.PREVIOUS,
    "against": Kind.PREVIOUS,
    "consensus": Kind.CONSENSUS,
    "guidance": Kind.GUIDANCE,
    "own": Kind.FORECAST,
    "reports": Kind.ACTUAL,
}


class Turn(NamedTuple):
    """From here on, the sentence gives figures of this kind. None where it has not said."""

    start: int
    kind: Kind | None
    doubtful: bool = False  # a plain 预计 has come since the company or the market was named
    replaced: bool = False  # it is the company's or the market's earlier figure, not the author's


def turns(folded: str, unnamed: Kind) -> Iterator[Turn]:
    """`unnamed` is whose a plain 预计 is: in an announcement, the company's."""
    lasting: Kind | None = None
    passing: Kind | None = None  # until the clause or the bracket ends
    outside: list[tuple[Kind | None, Kind | None]] = []
    doubtful, aim, aim_end = False, False, 0
    yield Turn(0, None)
    for cue in _CUES.finditer(folded):
        name, start = cue.lastgroup or "", cue.start()
        if name == "open":
            outside.append((lasting, passing))
        elif name == "close":
            lasting, passing = outside.pop() if outside else (lasting, None)
        elif name == "clause":
            passing = passing if outside else None
        elif name in ("foresees", "revises"):
            revised = name == "revises" and folded[start - 1 : start] in (",", ";")
            if not passing and (
                revised or (aim and "," in folded[aim_end:start]) or lasting in (None, Kind.ACTUAL)
            ):
                lasting = unnamed
            doubtful = not passing
        elif name == "agrees":
            continue
        elif (
            name in ("previous", "against")
            or _COMPARES.search(folded, max(start - 4, 0), start)
            or (passing and folded.endswith(("和", "及", "与", "、"), 0, start))
        ):
            passing = _KINDS[name] if name != "own" else Kind.PREVIOUS
        elif not (name == "reports" and lasting):
            lasting, passing, doubtful = _KINDS[name], None, False
            aim, aim_end = name == "guidance" and bool(_AIM.search(cue[0])), cue.end()
        replaced = passing is Kind.PREVIOUS and lasting in OF_OTHERS and not doubtful
        yield Turn(cue.end(), passing or lasting, doubtful and not passing, replaced)


def is_revised_from(folded: str, start: int, end: int) -> bool:
    """Whether these are the old figures of 由1.0元上调至1.2元."""
    return bool(
        _REVISED_FROM.search(folded, max(start - 8, 0), start)
        and (_REVISED_TO.match(folded, end) or _REVISES.search(folded, max(start - 40, 0), start))
    )
