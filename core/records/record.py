"""A record: one real event, with its stage, its roles and the sentences that tell of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.documents import Document
from core.folding import fold
from core.labels import Event, Stage, Status, Task
from core.records.grouping import Group, grouped
from core.records.mentions import Fact, Reader
from core.records.names import is_person
from core.records.neighbours import Addition, additions
from core.records.parties import title_of
from core.records.stages import Cue
from core.records.wording import role_for, wording
from core.schema import EventType, Schema

_CORRECTION = re.compile(r"更正|勘误")
_SHORT = 60  # passages. A longer filing has more boilerplate, and names both sides of its events
_SURE, _DOUBTFUL = 0.5, 0.2
_IN_THE_FILER = ("减持", "增持", "认购", "获配")  # the shares are its own, and another acts


@dataclass(frozen=True)
class Record:
    type: str
    stage: Stage
    roles: dict[str, list[Fact]]  # by key
    conflicts: dict[str, list[Fact]]  # by role: the figures that differ from the one chosen
    events: list[Event]
    evidence: list[int]  # indexes of the document's passages
    filer: str | None
    corrects: bool  # its document is a correction of an earlier one
    corrected: bool  # further on in its own document

    @property
    def status(self) -> Status:
        decided = (one.status for one in self.events if one.status is not Status.SUGGESTED)
        return next(decided, Status.SUGGESTED)

    @property
    def confidence(self) -> float | None:
        """Of its surest mention, until a person has decided on one."""
        sure = max(one.confidence or 0 for one in self.events)
        return sure if self.status is Status.SUGGESTED else None

    @property
    def names(self) -> list[str]:
        return [fact.name for facts in self.roles.values() for fact in facts if fact.name]


class _Offer(NamedTuple):
    """One source's facts for a slot. The greatest `standing` is believed."""

    standing: tuple[int, bool, bool, bool, bool, float]
    facts: list[Fact]
    current: bool  # it speaks of the record's stage, and so can conflict


def _type(reader: Reader, group: Group) -> str:
    """Each trigger votes for the first type of its family that it fits."""
    votes: dict[object, str] = {}
    for one in sorted(
        [one for one in group if one.decided and not one.event.choices.same_as] or group,
        key=lambda one: (
            not one.wording.words.search(one.event.trigger.of(reader.folded)),
            one.wording.rank,
        ),
    ):
        votes.setdefault(one.event.trigger, one.event.type)
    return Counter(votes.values()).most_common(1)[0][0]


def _stage(group: Group, added: Sequence[Addition]) -> Stage:
    if chosen := [one.event.choices.stage for one in group if one.event.choices.stage]:
        return chosen[-1]
    said = {one.cue.value for one in group if not one.balance} | {one.stage for one in added}
    order = (Stage.ENDED, Stage.DENIED, Stage.DONE, Stage.PLANNED)
    return next((stage for stage in order if stage in said), Stage.DONE)


def _offers(
    group: Group, added: Sequence[Addition], kind: str, stage: Stage
) -> dict[str, list[_Offer]]:
    offers: dict[str, list[_Offer]] = {}
    only_totals = all(one.balance for one in group)
    for one in group:
        current = stage is not Stage.DONE or one.cue is not Cue.PLANNED
        for slot, facts in one.facts.items():
            known = any(fact.name or fact.value for fact in facts)
            if facts and (only_totals or not one.balance or facts[0].party):
                standing = (one.version, known, one.decided, current, one.event.type == kind)
                sure = one.event.confidence or 0
                offers.setdefault(slot, []).append(_Offer((*standing, sure), facts, current))
    for addition in added:
        if fact := addition.fact:
            standing = (addition.version, bool(fact.name or fact.value), False, True, True)
            offers.setdefault(addition.slot, []).append(_Offer((*standing, _SURE), [fact], True))
    if "proportion" not in offers and kind != "减持" and "own" in offers:
        offers["proportion"] = offers["own"]
    return offers


def _by_role(
    reader: Reader, event_type: EventType, slot: str, facts: list[Fact]
) -> Iterator[tuple[str, Fact]]:
    for fact in facts:
        named = fact.name or (fact.span.of(reader.text) if fact.span else "")
        person = fact.role.endswith("-per") or (
            "-" not in fact.role
            and bool(fact.span)
            and is_person(fold(named))
            and named != reader.parties.speaker
        )
        if role := role_for(event_type, slot, person=person):
            yield role.key, fact


def _unsaid(
    reader: Reader, group: Group, kind: str, chosen: dict[str, list[Fact]]
) -> dict[str, list[Fact]]:
    """An announcement leaves its own company unsaid."""
    parties, trigger = reader.parties, group[0].event.trigger
    word = trigger.of(reader.folded)
    slot = "target" if word in _IN_THE_FILER else wording(kind).actor_of(word)
    filer = Fact(parties.filer_word(trigger), parties.speaker, party=True, assumed=True)
    named = any(reader.alike(filer, one) for own in chosen.values() for one in own)
    return {slot: [filer]} if slot and parties.filer and not (chosen.get(slot) or named) else {}


def _record(reader: Reader, group: Group, added: Sequence[Addition]) -> Record:
    kind, stage = _type(reader, group), _stage(group, added)
    event_type, parties = reader.schema.by_key[kind], reader.parties
    chosen: dict[str, list[Fact]] = {}
    conflicts: dict[str, list[Fact]] = {}
    for slot, offers in _offers(group, added, kind, stage).items():
        best = max(offers, key=lambda offer: offer.standing)
        chosen[slot] = [fact for fact in best.facts if fact.name] or best.facts
        seen = list(chosen[slot])
        for fact in (fact for offer in offers if offer.current for fact in offer.facts):
            differs = fact.value and not any(reader.alike(fact, one) for one in seen)
            if differs and slot != "date" and (role := role_for(event_type, slot, person=False)):
                seen.append(fact)
                conflicts.setdefault(role.key, []).append(fact)
    chosen |= _unsaid(reader, group, kind, chosen)
    roles: dict[str, list[Fact]] = {role.key: [] for role in event_type.roles}
    for slot, facts in chosen.items():
        for key, fact in _by_role(reader, event_type, slot, facts):
            roles[key].append(fact)
    spans = [fact.span for facts in roles.values() for fact in facts if fact.span]
    evidence = {one.sentence for one in group} | {reader.sentence_at(one.start) for one in spans}
    evidence |= {
        one.sentence
        for one in added
        if one.stage is stage
        or (one.fact and one.fact.value and role_for(event_type, one.slot, person=False))
    }
    heading = f"{title_of(reader.document)} {reader.text[:120].split('。')[0]}"
    corrects = bool(_CORRECTION.search(fold(heading)))
    versions = {one.version for one in group} | {one.version for one in added if one.fact}
    return Record(
        type=kind,
        stage=stage,
        roles={key: facts for key, facts in roles.items() if facts},
        conflicts=conflicts,
        events=[one.event for one in group],
        evidence=sorted(evidence),
        filer=parties.filer,
        corrects=corrects,
        corrected=len(versions) > 1 and not corrects,
    )


def _is_substantial(record: Record, group: Group, *, short: bool) -> bool:
    """A suggestion needs more than a trigger to be a row: form labels and boilerplate have that."""
    if record.status is not Status.SUGGESTED:
        return True
    facts = [own[0] for key, own in record.roles.items() if key != "date" and not own[0].assumed]
    named, figures = len({one.name for one in facts if one.name}), any(one.value for one in facts)
    sure = record.confidence or 0
    if sure < _DOUBTFUL:
        return named > 0 and named + sum(bool(one.value) for one in facts) > 2
    if sure >= _SURE and figures:
        return True
    telling = any(one.cue is not Cue.SILENT for one in group) or sure >= _SURE
    return named + figures > 1 or bool(named and telling and (short or record.stage is Stage.ENDED))


def records_of(document: Document, schema: Schema, currency: str | None = None) -> list[Record]:
    """`currency` is that of a bare 元."""
    if not any(passage.labelling(Task.EVENTS).labels for passage in document.passages):
        return []
    reader = Reader(document, schema, currency)
    groups = grouped(reader, list(reader.mentions()))
    added = additions(reader, groups)
    records = ((_record(reader, group, added[id(group)]), group) for group in groups)
    short = len(document.passages) <= _SHORT
    return [record for record, group in records if _is_substantial(record, group, short=short)]
