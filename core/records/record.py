"""A record: one real event, with its stage, its roles and the sentences that tell of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.documents import Document
from core.folding import fold
from core.labels import Event, Stage, Status, Task
from core.records.filer import title_of
from core.records.filling import Facts, filled
from core.records.grouping import grouped
from core.records.groups import Group
from core.records.mentions import SURE, mentions_in
from core.records.names import is_person
from core.records.neighbours import Addition, additions
from core.records.reader import Fact, Reader
from core.records.stages import Cue
from core.records.wording import DEAL, role_for
from core.schema import EventType, Schema
from core.spans import Span

_CORRECTION = re.compile(r"更正|勘误|披露.{0,12}有误")
_TAKEOVER = re.compile(r"[收并]购|(?:购买|置入|取得).{2,80}?(?:%|全部)的?股权")
_SHORT = 60  # sentences. A longer filing has more boilerplate, and names both sides of its events
_DOUBTFUL = 0.2
_OUTVOTED = 5  # a long filing that plans a deal throughout has a stray 已 or 终止 somewhere


@dataclass(frozen=True)
class Record:
    type: str
    stage: Stage
    roles: dict[str, list[Fact]]  # by key
    conflicts: dict[str, list[Fact]]  # by role: what differs from the facts in `roles`
    events: list[Event]
    evidence: list[Span]  # sentences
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

    def said(self, text: str) -> dict[str, str]:
        """By role: the resolved names, or else the words."""
        return {
            key: "; ".join(one.name or one.words(text) for one in facts)
            for key, facts in self.roles.items()
        }

    def disputed(self, text: str) -> dict[str, str]:
        """By role: the words that are believed, then those that conflict with them."""
        return {
            key: "; ".join(
                one.words(text) for one in (*self.roles.get(key, ()), *others) if one.span
            )
            for key, others in self.conflicts.items()
        }


def _type(reader: Reader, group: Group) -> str:
    """Each trigger votes for the first type of its family that it fits."""
    votes: dict[Span, str] = {}
    authored = [one for one in group.mentions if one.authored and not one.event.choices.same_as]
    takeover = reader.schema.by_key.get("收购")
    for one in sorted(
        authored or group.mentions,
        key=lambda one: (
            not one.wording.words.search(one.event.trigger.of(reader.folded)),
            one.wording.rank,
        ),
    ):
        buys = one.wording.family == DEAL and _TAKEOVER.match(
            reader.folded, one.event.trigger.start
        )
        plain = buys and not one.authored and takeover and not takeover.retired
        votes.setdefault(one.event.trigger, "收购" if plain else one.event.type)
    return Counter(votes.values()).most_common(1)[0][0]


def _stage(group: Group, added: Sequence[Addition]) -> Stage:
    if chosen := [one.event.choices.stage for one in group.mentions if one.event.choices.stage]:
        return chosen[-1]
    cues = [one for one in group.mentions if not (one.balance or one.cue is Cue.SILENT)]
    said = {(one.sentence, one.cue.stage) for one in cues}
    said |= {(one.sentence, one.stage) for one in added if one.stage}
    votes = Counter(stage for _, stage in said)
    # A plan to sell that is cut short, or runs out, has still been carried out in part.
    sales = (one for one in cues if one.event.type == "减持" and one.cue is Cue.DONE)
    if any(one.figures.keys() - {"date"} for one in sales):
        return Stage.DONE
    for stage in (Stage.ENDED, Stage.DENIED, Stage.DONE, Stage.PLANNED):
        if votes[stage] and votes[stage] * _OUTVOTED > votes[Stage.PLANNED]:
            return stage
    return Stage.DONE


def _by_role(reader: Reader, event_type: EventType, facts: Facts) -> dict[str, list[Fact]]:
    roles: dict[str, list[Fact]] = {role.key: [] for role in event_type.roles}
    for slot, fact in ((slot, fact) for slot, own in facts.items() for fact in own):
        named = fact.name or fact.words(reader.text)
        person = fact.role.endswith("-per") or (
            "-" not in fact.role and is_person(fold(named)) and not reader.parties.is_filer(named)
        )
        if role := role_for(event_type, slot, person=person):
            roles[role.key].append(fact)
    return {key: own for key, own in roles.items() if own}


def _record(reader: Reader, group: Group, added: Sequence[Addition], *, corrects: bool) -> Record:
    kind, stage = _type(reader, group), _stage(group, added)
    event_type = reader.schema.by_key[kind]
    chosen, rivals = filled(reader, group, added, kind, stage)
    roles, conflicts = (_by_role(reader, event_type, one) for one in (chosen, rivals))
    facts = (fact for some in (roles, conflicts) for own in some.values() for fact in own)
    evidence = {
        *group.sentences,
        *(reader.sentence_at(one.span.start) for one in facts if one.span),
    }
    evidence |= {
        one.sentence
        for one in added
        if one.stage is stage
        or (one.fact and one.fact.value and role_for(event_type, one.slot, person=False))
    }
    versions = {one.version for one in group.mentions} | {one.version for one in added if one.fact}
    return Record(
        type=kind,
        stage=stage,
        roles=roles,
        conflicts=conflicts,
        events=[one.event for one in group.mentions],
        evidence=[reader.sentences[index] for index in sorted(evidence)],
        filer=reader.parties.filer_at(group.mentions[0].event.trigger.start),
        corrects=corrects,
        corrected=len(versions) > 1 and not corrects,
    )


def _is_substantial(record: Record, group: Group, *, short: bool) -> bool:
    """A suggestion needs more than a trigger to be a row: form labels and boilerplate have that."""
    if record.status is not Status.SUGGESTED:
        return True
    facts = [own[0] for key, own in record.roles.items() if key != "date" and not own[0].assumed]
    named, figures = len({one.name for one in facts if one.name}), sum(bool(f.value) for f in facts)
    sure = max(one.sure for one in group.mentions)
    if sure < _DOUBTFUL:
        return named > 0 and named + figures > 2
    if sure >= SURE and figures:
        return True
    if not (
        short or sure >= SURE or figures or "date" in record.roles or record.stage is Stage.ENDED
    ):
        return False
    telling = any(one.cue is not Cue.SILENT for one in group.mentions) or sure >= SURE
    alone = short or record.stage is Stage.ENDED
    return named + bool(figures) > 1 or bool(named and telling and alone)


def records_of(document: Document, schema: Schema, currency: str | None = None) -> list[Record]:
    """In the order of their first mentions. `currency` is that of a bare 元."""
    if not any(passage.labelling(Task.EVENTS).labels for passage in document.passages):
        return []
    reader = Reader(document, schema, currency)
    groups = grouped(reader, mentions_in(reader))
    added = additions(reader, groups)
    heading = f"{title_of(document)} {document.text[:120].split('。')[0]}"
    corrects, short = bool(_CORRECTION.search(fold(heading))), len(reader.sentences) <= _SHORT
    records = ((_record(reader, one, added[one], corrects=corrects), one) for one in groups)
    return [record for record, group in records if _is_substantial(record, group, short=short)]
