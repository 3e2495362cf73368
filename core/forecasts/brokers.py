"""The broker that wrote a report, or that a piece of news quotes."""

import re
from collections import Counter
from collections.abc import Iterator

from core.folding import fold

_HAN = "[\u4e00-\u9fff]"
_KNOWN = "中金公司|高盛|摩根士丹利|摩根大通|瑞银|花旗|野村|大和|麦格理"
_AS_A_SOURCE = r"研究|预[测估]|整理|估计"
_BROKER = re.compile(
    rf"(?:(?<!{_HAN})|(?<=[由为归属经及与和系据]))"
    rf"(?P<name>{_HAN}{{2,5}}?(?:证券|投顾|(?<=[银商信泰发通])国际|国际(?={_AS_A_SOURCE}))|{_KNOWN}"
    rf"|(?<=[,、]){_HAN}{{2,4}}(?=研究(?:预测)?$))"
    r"(?!交易|业协会|监[督管]|时?报(?!告)|日报|代码|简称|市场|法|研究报告|研究业务|分析师|投资咨询|期货)"
    rf"(?P<firm>\(香港\)|投资顾问|股份|有限|{_AS_A_SOURCE})?",
    re.MULTILINE,
)
_NOT_A_BROKER = re.compile(
    r"[的本该其此或任何所述及在对由为归属未不]|[相有]关|发布|上市|具[有备]|有价|提[供到]|买卖|持有|"
    r"从事|^(?:中国|深圳|台湾|香港|美国)证券|^公司|行业|产业"
)
_SPEAKS = re.compile(
    r"(?:最新|发布|的|研究|研?报告?|指出|表示|分析师|[,称则也亦])*(?:预[计估期测]|认为|[给维重将上下调])"
)


def _brokers(folded: str) -> Iterator[re.Match[str]]:
    return (one for one in _BROKER.finditer(folded) if not _NOT_A_BROKER.search(one["name"]))


def author_of(report: str) -> str:
    """A report names its own broker under every table, and in its disclaimers."""
    votes: Counter[str] = Counter()
    for found in _brokers(fold(report)):
        name = report[found.start() : found.end("name")]
        if found["firm"] == "投资顾问":  # known as 投顧
            name = name[:-2] + report[found.start("firm") : found.end() : 2]
        votes[name] += 3 if found["firm"] else 1
    return max(votes, key=votes.__getitem__, default="")


def speaker_in(sentence: str) -> str:
    """The broker of 临江证券预计."""
    folded = fold(sentence)
    for found in _brokers(folded):
        if _SPEAKS.match(folded, found.end("name")):
            return sentence[found.start() : found.end("name")]
    return ""
