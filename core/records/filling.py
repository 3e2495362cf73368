"""Which of the facts that a record's sentences offer it believes, and which conflict."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from core.labels import Stage
from core.records.groups import Group
from core.records.mentions import SURE
from core.records.names import name_key
from core.records.neighbours import Addition
from core.records.reader import Fact, Reader
from core.records.stages import Cue
from core.records.wording import wording

Facts = dict[str, list[Fact]]  # by slot

_IN_THE_FILER = ("减持", "增持", "认购", "获配")  # the shares are its own, and another acts
_MOST = 12  # rival answers for one slot


class _Standing(NamedTuple):
    version: int
    read: bool  # it gives a name or a value, and not only words
    decided: bool
    current: bool  # it speaks of the record's stage, and so can conflict


class _Offer(NamedTuple):
    standing: _Standing
    weight: float
    facts: list[Fact]


def _offers(
    group: Group, added: Sequence[Addition], kind: str, stage: Stage
) -> Iterator[tuple[str, _Offer]]:
    only_totals = all(one.balance for one in group.mentions)
    for one in group.mentions:
        superseded = stage is Stage.DONE and one.cue is Cue.PLANNED
        weight = (one.sure or 1) / (1 if one.event.type == kind else 4)
        for slot, facts in one.facts.items():
            current = one.cue.stage is stage if slot == "date" else not superseded
            if facts and (only_totals or not one.balance or facts[0].party):
                read = any((fact.name or fact.value) and not fact.loose for fact in facts)
                yield (
                    slot,
                    _Offer(_Standing(one.version, read, one.decided, current), weight, facts),
                )
    for addition in added:
        if fact := addition.fact:
            standing = _Standing(addition.version, bool(fact.name or fact.value), False, True)
            yield addition.slot, _Offer(standing, SURE, [fact])


def _detail(offer: _Offer) -> tuple[bool, int, float]:
    """Of offers that agree, a headline's is rounded or shortened, and the body's is whole."""
    fact, single = offer.facts[0], len(offer.facts) == 1
    figure = fact.value.value if fact.value else fact.name or ""
    size = len(figure.normalize().as_tuple().digits if isinstance(figure, Decimal) else figure)
    return single or fact.party, size, offer.weight


def _believed(reader: Reader, offers: Sequence[_Offer]) -> tuple[tuple[_Standing, float], _Offer]:
    """Among those of the highest standing, what is said most often and most surely."""
    highest = max(one.standing for one in offers)
    camps: list[list[_Offer]] = []
    for offer in (one for one in offers if one.standing == highest):
        camp = next((c for c in camps if reader.alike(c[0].facts[0], offer.facts[0])), None)
        if camp:
            camp.append(offer)
        elif len(camps) < _MOST:
            camps.append([offer])
    weights = [sum(one.weight for one in camp) for camp in camps]
    return (highest, max(weights)), max(camps[weights.index(max(weights))], key=_detail)


def _unsaid(reader: Reader, group: Group, kind: str, chosen: Facts) -> Facts:
    """An announcement leaves its own company unsaid."""
    parties, trigger, own = reader.parties, group.mentions[0].event.trigger, wording(kind)
    word = trigger.of(reader.folded)
    slot = "target" if word in _IN_THE_FILER else None if own.others_act else own.actor_of(word)
    speaker = parties.speaker_at(trigger.start)
    filer = Fact(parties.filer_word(trigger), speaker, party=True, assumed=True)
    named = any(parties.is_filer(one.name) for some in chosen.values() for one in some)
    return {slot: [filer]} if slot and parties.filer and not (chosen.get(slot) or named) else {}


def filled(
    reader: Reader, group: Group, added: Sequence[Addition], kind: str, stage: Stage
) -> tuple[Facts, Facts]:
    """What is believed, and the figures or decided names that differ from it."""
    offers: dict[str, list[_Offer]] = {}
    for slot, offer in _offers(group, added, kind, stage):
        offers.setdefault(slot, []).append(offer)
    if "proportion" not in offers and kind != "减持" and "own" in offers:
        offers["proportion"] = offers["own"]
    best = {slot: _believed(reader, own) for slot, own in offers.items()}
    chosen: Facts = {}
    conflicts: Facts = {}
    taken: set[str] = set()  # nobody sues themselves
    for slot in sorted(best, key=lambda slot: best[slot][0], reverse=True):
        offer = best[slot][1]
        facts = [fact for fact in offer.facts if fact.name] or offer.facts
        if (
            not offer.standing.decided
            and group.mentions[0].event.trigger.of(reader.folded) != "回购"
        ):
            facts = [fact for fact in facts if name_key(fact.name or "") not in taken]
        taken |= {name_key(fact.name) for fact in facts if fact.name}
        chosen[slot], seen = facts, list(facts)
        for other in offers[slot] if slot != "date" and facts else ():
            for fact in other.facts if other.standing.current and len(seen) < _MOST else ():
                telling = fact.value or (fact.name and other.standing.decided)
                if telling and not any(reader.alike(fact, one) for one in seen):
                    seen.append(fact)
                    conflicts.setdefault(slot, []).append(fact)
    return chosen | _unsaid(reader, group, kind, chosen), conflicts
