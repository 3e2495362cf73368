"""What a document says of itself: which company it is about, who wrote it, and when."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from core.boilerplate import TICKER
from core.documents import Document
from core.folding import fold
from core.forecasts.brokers import author_of
from core.forecasts.dating import date_of
from core.numerals.reading import folded_text
from core.records.names import name_key

_HEAD = 4000  # characters, of a document that has no pages
_HAN = "[\u4e00-\u9fff]"
_NAME = rf"(?P<name>(?:\*?st|[a-z]{{2,6}})?{_HAN}{{2,10}}(?:[ab](?![a-z])|-[a-z]{{1,3}})?)"
_WITH_MARKET = r"\d{4,6}[ .](?:s[hzs]|bj|hk|ch|two?|tt)(?![a-z])|[a-z]{1,5}[ .]us(?![a-z])"
_BARE = r"[03468]\d{5}|(?!19|20[1-3])[1-9]\d{3}"
_LISTED = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"{_NAME}\s{{0,3}}[(\[]\s?(?P<code>{_WITH_MARKET}|{TICKER}|[03468]\d{{5}}(?!\d))",
        rf"{_NAME}[ \t/|]{{0,3}}(?P<code>{_WITH_MARKET})",
        rf"^{_NAME}[\s/|]{{0,3}}(?:(?:股票|证券)代[码号]:?\s?)?(?P<code>{_WITH_MARKET}|{_BARE})\s*$",
        rf"^\(?(?P<code>{_WITH_MARKET}|{_BARE})\)?\s?{_NAME}\s*$",
        rf"(?:(?:证券|股票|公司)简称|公司名称):\s?{_NAME}(?P<code>)",
    )
]
_BEFORE_A_NAME = re.compile(
    r".*(?:报告|点评|研究|覆盖|评[等级]|买入|增持|推荐|关注|预[计估]|看好|维持|给予|我们|包括|客户|"
    r"[与及将的]|(?<=..)[为对])(?=..)"
)
_NOT_A_NAME = re.compile(
    r"代[码号]|指数|沪深|[股市]价|市值|[股资]本|日期|编号|电话|分机|加权|年度|收盘|目标价|证书|"
    r"^(?:买[入进]|增持|中[性立]|推荐)$|(?:报告|点评|研究|研究所)$"
)
_RESEARCH = re.compile(
    r"评[级等]|目标价|分析[师员]|投顾|研究[所部院员报]|我们预[计测]|盈利预测|投资建议|资料来源"
)
_ANNOUNCEMENT = re.compile(
    r"本公司及?(?:董事会|全体董事)|业绩预[告增减亏盈]公?告?\s*$|公告编号", re.MULTILINE
)
_OF_A_SECTOR = re.compile(r"行业(?:研究|深度|[周月]报|专题|点评|报告)|产业报告")
_SHORT_NAME = 4  # characters, as the exchanges give them


@dataclass(frozen=True)
class Cover:
    companies: tuple[str, ...]  # its own, or "", and then the other listed companies that it names
    ticker: str
    author: str
    date: str
    research: bool  # it is a broker's report
    announcement: bool


class _Listed(NamedTuple):
    name: str
    ticker: str
    in_title: bool


def read_cover(document: Document) -> Cover:
    """A company and a date that came with the document are taken as they are."""
    text, source = document.text, document.source
    folded = folded_text(text)
    later = (one.span.start for one in document.passages if one.page and one.page > 1)
    head = folded[: next(later, _HEAD)]
    cues = len(set(_RESEARCH.findall(head)))
    announcement = bool(_ANNOUNCEMENT.search(head[:600])) and not re.search("分析师|评[级等]", head)
    research = not announcement and cues > 1 and "\n" in head
    listed = _listed(text, head) or (_listed(source, fold(source)) if research else [])
    own = document.company or _subject(listed, folded, research=research)
    same = [one for one in listed if name_key(one.name) == name_key(own)]
    return Cover(
        (own, *dict.fromkeys(one.name for one in listed if one not in same)),
        next((one.ticker for one in same if one.ticker), ""),
        author_of(f"{text}\n{source}") if research else "",
        document.date or date_of(head) or (date_of(fold(source)) if research else ""),
        research,
        announcement,
    )


def _listed(text: str, head: str) -> list[_Listed]:
    listed = []
    matches = (found for pattern in _LISTED for found in pattern.finditer(head))
    for found in sorted(matches, key=lambda one: one.start()):
        line = head[head.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
        lead = _BEFORE_A_NAME.match(found["name"])
        start, end = found.start("name") + (lead.end() if lead else 0), found.end("name")
        # Nothing marks where the name begins in 龙头厂商松澜电子(300871).
        if "。" in line and end - start > _SHORT_NAME + 1 and head.count(head[start:end]) < 2:
            start = end - _SHORT_NAME if re.fullmatch(f"{_HAN}+", head[start:end]) else start
        if not _NOT_A_NAME.search(head[start:end]):
            listed.append(_Listed(text[start:end], found["code"].upper(), "。" not in line))
    return listed


def _subject(listed: list[_Listed], folded: str, *, research: bool) -> str:
    """A sector report, or a market round-up, has no company of its own."""
    several = len({one.name for one in listed}) > 2
    if several and (not research or _OF_A_SECTOR.search(folded, 0, 300)):
        return ""

    def weight(one: _Listed) -> tuple[bool, int]:
        return research and one.in_title, folded.count(name_key(one.name))

    return max(listed, key=weight).name if listed else ""
