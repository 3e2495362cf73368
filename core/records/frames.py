"""The parties and figures that a sentence's grammar puts around a trigger.

The models were taught to mark names, and so pass over 公司. These patterns fill what they leave.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import NamedTuple

from core.records.fields import VALUES
from core.records.names import ASIDE, DESCRIPTION, NAME, RELATION, THE_FILER, is_organisation
from core.records.wording import FIGURES, Wording
from core.spans import Span

_REACH = 160  # characters on each side of the trigger
_LEAD = (
    rf"(?:(?:{THE_FILER}|其)?(?:{RELATION}[、兼暨]?)+(?:之一)?|自然人|交易对方|(?:申请|招标)人|[原被]告"
    rf"|{DESCRIPTION})"
)
_PARTS = {
    **{
        slot: rf"(?P<{slot}_lead>{_LEAD})?+[\"「]?(?P<{slot}>{NAME})[\"」]?{ASIDE}"
        for slot in ("sub", "obj", "obj_too", "buyer", "seller", "target")
    },
    "money": rf"(?<![\d.,])(?P<money>{VALUES['money']}(?<=[元币金]))",
    "number": rf"(?<![\d.,])(?P<number>{VALUES['number']}(?<=股))",
    "proportion": r"(?:不超过?|合计|剩余|约)?(?P<proportion>\d[\d.]*%|全部)",
    "clause": r"(?:[^,。;§]|(?<=\d),(?=\d))*?",
    "end": r"(?=[,。;!?\s]|$)",
}
_SUBJECT = re.compile(
    rf"(?:^|[,:;\s】丨|]|根据|此前|目前|[获据]悉|约定|同意|确[认定]|公告称?|(?<=[\d近])日)"
    rf"(?P<lead>{_LEAD}|{NAME}{RELATION})?+(?P<name>{NAME}){ASIDE}"
    r"(?=[拟将已于与及为以向还也并因决在被对就把又再§]|有[意望]|计划|通过|近[日期]|[目此日]前|同[日期]|成功|[收接]到|宣布|[累合]计"
    r"|[所持]|自\d|使用|[斥出耗]资|正式|完成|[预原本]|\d+[年月]|[今昨]日|[上本]月)"
)
_NOTIFIED_BY = re.compile(
    rf"[接收]到?(?P<lead>{_LEAD})(?P<name>{NAME}){ASIDE}(?:发来|出具)?的?(?:通知|函告|告知|[来《])"
)
_REPORTS = re.compile(r"[^,;§]{0,30}?(?:公[告布]|宣布|披露|[收接]到?|获悉)")

Known = Callable[[str], bool]


class Grammar(NamedTuple):
    slots: dict[str, list[Span]]
    subject: str | None = None  # the slot that the clause's subject fills
    related: bool = False  # it is introduced as another's subsidiary, holder or officer


@cache
def _frames(own: Wording) -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    return [
        (re.compile(trigger), re.compile(frame.format(**_PARTS).replace("§ ", "§++")))
        for trigger, frame in own.frames
    ]


def _is_name(word: str, known: Known) -> bool:
    return bool(re.fullmatch(THE_FILER, word)) or is_organisation(word) or known(word)


def _filled(found: re.Match[str], known: Known) -> Iterator[tuple[str, Span]]:
    """Any words may follow 收购, but only a name stands between it and 51%股权."""
    groups = {name: word for name, word in found.groupdict().items() if word}
    for name, word in groups.items():
        fenced = name in FIGURES or f"{name}_lead" in groups or "proportion" in groups
        # 所持全部股份 is all of a holding, and not all of the company.
        held = (
            word == "全部" and "持" in found.string[max(found.start() - 4, 0) : found.start(name)]
        )
        if not (name.endswith("_lead") or held) and (fenced or _is_name(word, known)):
            yield name.removesuffix("_too"), Span(*found.span(name))


def _subject(words: str, own: Wording, known: Known) -> re.Match[str] | None:
    """That of the trigger's clause, or else of the nearest clause before it that has one."""
    found = [*_SUBJECT.finditer(words), *(_NOTIFIED_BY.finditer(words) if own.others_act else ())]
    for one in sorted(found, key=lambda one: -one.start("name")):
        reports = own.others_act and not one["lead"] and _REPORTS.match(words, one.end())
        if (one["lead"] or _is_name(one["name"], known)) and not reports:
            return one
    return None


def grammar_of(folded: str, sentence: Span, trigger: Span, own: Wording, known: Known) -> Grammar:
    """`known` says whether the document names a party so. The first frame to fill a slot holds."""
    start, word = max(sentence.start, trigger.start - _REACH), trigger.of(folded)
    before = folded[start : trigger.start] + "§" * len(word)
    words = before + folded[trigger.end : min(sentence.end, trigger.end + _REACH)]
    slots: dict[str, list[Span]] = {}
    for fits, frame in _frames(own):
        if fits.search(word) and (found := frame.search(words)):
            new: dict[str, list[Span]] = {}
            for slot, span in _filled(found, known):
                new.setdefault(slot, []).append(span.shifted(start))
            slots = new | slots
    actor, passive = own.actor_of(word), re.search(r"[被遭][^,;]*§", before)
    subject = _subject(before, own, known) if actor and actor not in slots else None
    if not (actor and subject) or (passive and own.family != "中标"):
        return Grammar(slots)
    span = Span(*subject.span("name")).shifted(start)
    if all(span.of(folded) != one.of(folded) for some in slots.values() for one in some):
        slots[actor] = [span]
    return Grammar(slots, actor, bool(subject["lead"]))


def is_stated(folded: str, trigger: Span, own: Wording, slots: Collection[str]) -> bool:
    """Whether the trigger and these slots make one of the type's set phrases."""
    return any(
        phrase.needs <= set(slots) and phrase.trigger.match(folded, trigger.start)
        for phrase in own.phrases
    )
