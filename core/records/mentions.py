"""An event's mention as records compare it: its stage, and its facts by slot."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from core.documents import Document
from core.labels import Event, Status, Task
from core.numerals.reading import folded_text
from core.numerals.values import Value
from core.records.figures import same_figure, value_at
from core.records.parties import Parties
from core.records.stages import Cue, cue_of
from core.records.wording import IN_COURT, Wording, is_party, wording
from core.schema import Schema, ValueKind
from core.spans import Span

_SURE = 0.5  # of a suggestion whose trigger is an unusual word for its type
_BEFORE_AND_AFTER = re.compile(
    r"(?:更正前|原(?:公告|披露)(?:内容)?为?:|原文为?:)(?P<old>.*?)(?:更正后|更正为|修改为)",
    re.DOTALL,
)
CORRECTING = re.compile(r"更正|勘误|有误|误植")
# In 收购完成后… and 该判决…, the names that a model finds are seldom the event's parties.
_IN_PASSING = re.compile(r"§(?:.{0,2}完成[前后]|起始|期限|到期)|(?:该|上述)§")
_OF_HOLDING = re.compile(r"占[^,]{0,6}(?:所持|持有|持股)[^,]*\Z")
_BALANCE = re.compile(r"(?:累计|仍|剩余).*§|§[余总]额")
_SUBJECT = re.compile(
    r"(?:^|[,:;、]|根据|此前|目前|近日|\d日)(本?公司|[^\W\d]{2,6}?)(?=[拟将已于与为以向还也并因决有在]|计划|通过|近日|目前|此前|成功|收到)"
)
_FILER_WORD = re.compile(r"本?公司(?!股[份票权东]|总股本|董事)")
_OWN_SHARES = re.compile(r"(本?公司)的?(?:[\d,.%万亿股]*股[份票权]|总股本)")


@dataclass(frozen=True)
class Fact:
    span: Span | None  # None for the filer, where the text leaves it unsaid
    name: str | None = None
    value: Value | None = None
    role: str = ""  # as it was labelled
    party: bool = False
    assumed: bool = False  # to be the filer


@dataclass(eq=False)
class Mention:
    event: Event
    sentence: int  # the index of its passage
    cue: Cue
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    version: int = 0  # -1 in the text that a correction replaces, 1 in the correction
    balance: bool = False  # a running total, as 累计质押 is

    @property
    def wording(self) -> Wording:
        return wording(self.event.type)

    @property
    def decided(self) -> bool:
        return self.event.status is not Status.SUGGESTED

    @property
    def parties(self) -> dict[str, list[str]]:
        named = {slot: [f.name for f in own if f.name] for slot, own in self.facts.items()}
        return {slot: names for slot, names in named.items() if names}

    @property
    def figures(self) -> dict[str, list[Value]]:
        found = {slot: [f.value for f in own if f.value] for slot, own in self.facts.items()}
        return {slot: values for slot, values in found.items() if values}


def _one_side_each(facts: dict[str, list[Fact]]) -> None:
    """A model may put one name on both sides. It leaves the side that has another."""
    for sides in (("obj", "sub"), ("target", "seller"), ("buyer", "target")):
        side, other = sorted(sides, key=lambda slot: -len(facts.get(slot, ())))
        taken = {one.name for one in facts.get(other, ())} - {None}
        kept = [one for one in facts.get(side, ()) if one.name not in taken]
        if kept or "buyer" not in sides:  # a company does buy its own shares
            facts[side] = kept


class Reader:
    """Reads the mentions and facts of one document."""

    def __init__(self, document: Document, schema: Schema, currency: str | None) -> None:
        self.document, self.schema, self._currency = document, schema, currency
        self.text, self.folded = document.text, folded_text(document.text)
        self.parties = Parties(document)
        self._starts = [passage.span.start for passage in document.passages]

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def words(self, sentence: int) -> str:
        return self.document.passages[sentence].span.of(self.folded)

    def fact(self, span: Span, holds: ValueKind, *, party: bool, role: str = "") -> Fact:
        name = self.parties.name(span) if party else None
        return Fact(span, name, value_at(self.text, span, holds, self._currency), role, party)

    def alike(self, one: Fact, other: Fact) -> bool:
        if one.name and other.name:
            return self.parties.same(one.name, other.name)
        if one.value and other.value:
            return same_figure(one.value, other.value)
        return bool(
            one.span and other.span and one.span.of(self.folded) == other.span.of(self.folded)
        )

    @cached_property
    def _replaced(self) -> list[Span]:
        return [Span(*found.span("old")) for found in _BEFORE_AND_AFTER.finditer(self.folded)]

    def version(self, span: Span, sentence: int) -> int:
        if any(old.contains(span) for old in self._replaced):
            return -1
        follows = self._replaced and span.start >= self._replaced[0].end
        return int(bool(follows or (sentence and CORRECTING.search(self.words(sentence)))))

    def mentions(self) -> Iterator[Mention]:
        for index, passage in enumerate(self.document.passages):
            events = passage.labelling(Task.EVENTS).events
            usual = [e for e in events if wording(e.type).words.search(e.trigger.of(self.folded))]
            for event in events:
                # A verdict is suggested as a lawsuit too, on the same trigger.
                sure = (event.confidence or 0) >= _SURE and all(
                    e.trigger != event.trigger for e in usual
                )
                if event.status is not Status.SUGGESTED or event in usual or sure:
                    yield self._mention(event, index, passage.span)

    def _mention(self, event: Event, index: int, sentence: Span) -> Mention:
        stage, trigger = event.choices.stage, event.trigger
        cue = Cue(stage) if stage else cue_of(self.text, sentence, event)
        mention = Mention(event, index, cue, version=self.version(trigger, index))
        around = f"{self.folded[max(trigger.start - 6, 0) : trigger.start]}§{self.folded[trigger.end : trigger.end + 4]}"
        mention.balance = event.type in ("质押", "担保") and bool(_BALANCE.search(around))
        roles = self.schema.by_key[event.type].by_key
        passing = not mention.decided and _IN_PASSING.search(around)
        for argument in event.arguments:
            role, span = roles[argument.role], argument.span
            fact = self.fact(span, role.holds, party=is_party(role), role=role.key)
            slot = mention.wording.slot(role.key)
            if slot == "proportion" and _OF_HOLDING.search(
                self.folded, max(span.start - 16, 0), span.start
            ):
                slot = "own"
            own = mention.facts.setdefault(slot, [])
            if not (passing and fact.party) and not any(self.alike(fact, one) for one in own):
                own.append(fact)
        if not mention.decided:
            _one_side_each(mention.facts)
        if not passing:
            self._read_filer(mention, sentence)
        return mention

    def _read_filer(self, mention: Mention, sentence: Span) -> None:
        """The models were taught to mark names, and so pass over 公司 and 买方."""
        own, trigger, folded = mention.wording, mention.event.trigger, self.folded
        before = folded[sentence.start : trigger.start] + "与"
        subjects = [Span(*one.span(1)).shifted(sentence.start) for one in _SUBJECT.finditer(before)]
        found = {
            own.actor_of(trigger.of(folded)): [
                one for one in reversed(subjects) if self.parties.stands_for_name(one)
            ],
            own.issuer: [Span(*one.span(1)) for one in _OWN_SHARES.finditer(folded, *sentence)],
        }
        if own.family in IN_COURT:
            found["sub"] = found[None] if own.family == "起诉" else []
            found["obj"] = [Span(*one.span()) for one in _FILER_WORD.finditer(folded, *sentence)]
        for slot, spans in found.items():
            spans = [one for one in spans if self.parties.stands_for_name(one)]
            if slot and spans and slot not in mention.parties:
                fact = self.fact(spans[0], ValueKind.TEXT, party=True)
                if not any(
                    self.alike(fact, one) for some in mention.facts.values() for one in some
                ):
                    mention.facts[slot] = [fact]
