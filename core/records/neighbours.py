"""What the sentences around a record's mentions add to it: missing roles, and a later stage."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.labels import Stage
from core.records.fields import VALUES, fields_in
from core.records.groups import SALE, Group
from core.records.names import NAME
from core.records.reader import CORRECTING, Fact, Reader
from core.records.stages import DENIAL, SUPPOSING
from core.records.wording import DEAL, FIGURES, IN_COURT
from core.schema import ValueKind
from core.spans import Span

_REACH = 4  # sentences after a mention
_FAR_REACH = 40  # for a sentence that points back, with 本次 or 上述
_MAIN_DEALS = 8
_POINTS_BACK = re.compile(
    r"(?:本次|此次|上述|前述)(?:股[权份])?(?:交易|收购|转让|减持|质押|担保|投资|合同|传闻)"
)
_UNREAL = re.compile(rf"{SUPPOSING}|可能|风险|之日|有权|不得|不会")
_NOT_YET = re.compile(r"[将拟待未需须]|预计")
_PER_SHARE = re.compile(r"每股|单价|累计|置出|均价")
_STAKE = re.compile(r"(\d[\d.]*%)的?(?:股权|股份)")
_LED_BY = re.compile(rf"由({NAME})(?:独家|联合)?领投")
_PRICED = re.compile(r"股权的?(?:交易|转让|收购)?(?:价格|[作对]价)")
_PUT_RIGHT = {
    slot: re.compile(rf"(?:应|更正|修正)为:? ?({VALUES[slot]}(?<={ending}))")
    for slot, ending in (("money", "元"), ("number", "股"), ("proportion", "%"))
}


class Addition(NamedTuple):
    sentence: int
    slot: str = ""
    fact: Fact | None = None
    stage: Stage | None = None
    version: int = 0


def _facts(reader: Reader, index: int, group: Group) -> Iterator[Addition]:
    own, sentence, folded = group.mentions[0].wording, reader.sentences[index], reader.folded
    found = [(one.slot, one.value) for one in fields_in(folded, sentence, own)]
    words = reader.words(index)
    if own.family == DEAL and re.search("收购|购买|转让|受让|出售|标的", words):
        found += [("proportion", Span(*one.span(1))) for one in _STAKE.finditer(folded, *sentence)][
            :1
        ]
    if own.family == DEAL:
        found += [("buyer", Span(*one.span(1))) for one in _LED_BY.finditer(folded, *sentence)]
    put_right = [
        (slot, Span(*one.span(1)))
        for slot, pattern in (_PUT_RIGHT.items() if CORRECTING.search(words) else ())
        for one in pattern.finditer(folded, *sentence)
    ]
    for slot, span in (*found, *put_right):
        clause = re.split(r",(?!\d)", folded[sentence.start : span.start])[-1]
        party = slot not in (*FIGURES, "way", "institution")
        fact = reader.fact(span, FIGURES.get(slot, ValueKind.TEXT), party=party)
        if not _PER_SHARE.search(clause) and (fact.value or fact.name or slot not in FIGURES):
            version = 2 if (slot, span) in put_right else reader.version(span, index)
            yield Addition(index, slot, fact, version=version)


def _stages(reader: Reader, index: int, group: Group) -> Iterator[Addition]:
    words, own = reader.words(index), group.mentions[0].wording
    if _UNREAL.search(words):
        return
    if DENIAL.search(words) and own.family not in IN_COURT:
        yield Addition(index, stage=Stage.DENIED)
    for stage, pattern in own.later.items():
        if found := pattern.search(words):
            clause = re.split(r"[,;]", words[: found.end()])[-1]
            unreal = _NOT_YET.search(clause) or words.startswith(("后", "前"), found.end())
            if stage is not Stage.DONE or not unreal:
                yield Addition(index, stage=stage)


def _owner(reader: Reader, index: int, groups: Sequence[Group]) -> Group | None:
    """Of the events that were mentioned last, the one whose parties the sentence names most."""
    words = reader.words(index)

    def rank(group: Group) -> tuple[int, int]:
        names = set().union(*group.names.values())
        return sum(reader.parties.is_named_in(one, words) for one in names), group.latest(
            index
        ) or 0

    # Two events of one sentence cannot be told apart by what follows them.
    *others, (best, group) = sorted(((rank(one), one) for one in groups), key=lambda pair: pair[0])
    return None if others and others[-1][0] == best else group


def _priced(reader: Reader, words: str, deals: Sequence[Group]) -> list[Group]:
    """A long filing prices a stake chapters away from the deal, and names its target there."""
    found = _PRICED.search(words)
    clause = re.split(r"[,;]", words[: found.start()])[-1] if found else ""
    return [
        one
        for one in (deals if found else ())
        if any(reader.parties.is_named_in(name, clause) for name in one.names.get("target", ()))
    ]


def additions(reader: Reader, groups: Sequence[Group]) -> dict[Group, list[Addition]]:
    """A sentence adds to one record of each family at most."""
    added: dict[Group, list[Addition]] = {group: [] for group in groups}
    mentioned: dict[int, dict[Group, int]] = {}
    totals = {one.sentence for group in groups for one in group.mentions if one.balance}
    for group in groups:
        for index in group.sentences:
            mentioned.setdefault(index, {})[group] = index
    sales = (one for one in groups if one.family == DEAL and SALE in one.manners)
    deals = sorted(sales, key=lambda one: -len(one.mentions))[:_MAIN_DEALS]
    recent: dict[Group, int] = {}
    for index in range(len(reader.sentences) if groups else 0):
        here, words = mentioned.get(index, {}), reader.words(index)
        recent = {one: last for one, last in (recent | here).items() if index - last <= _FAR_REACH}
        reach = _FAR_REACH if recent and _POINTS_BACK.search(words) else _REACH
        families: dict[str, list[Group]] = {}
        for group, last in recent.items():
            if index - last <= reach and "\t" not in words:
                families.setdefault(group.family, []).append(group)
        if priced := _priced(reader, words, deals):
            families[DEAL] = priced
        for rivals in families.values():
            if owner := _owner(reader, index, [one for one in rivals if one in here] or rivals):
                added[owner] += _stages(reader, index, owner)
                added[owner] += () if index in totals else _facts(reader, index, owner)
    return added
