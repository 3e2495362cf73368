"""An event's mention as records compare it: its stage, and its facts by slot."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from core.labels import Event, Status, Task
from core.numerals.values import Value
from core.records.forms import form_events
from core.records.frames import grammar_of, is_stated
from core.records.names import name_key
from core.records.reader import Fact, Reader
from core.records.stages import Cue, cue_of
from core.records.wording import DEAL, FIGURES, IN_COURT, Wording, is_party, wording
from core.schema import ValueKind
from core.spans import Span

SURE = 0.5
# In 收购完成后… and 该判决…, the names that a model finds are seldom the event's parties.
_IN_PASSING = re.compile(r"§(?:.{0,2}完成[前后]|起始|期限|到期|[前后],)|(?:该|上述|不服)§")
_OF_HOLDING = re.compile(r"占[^,]{0,6}(?:所持|持有|持股)[^,]*\Z")
_BALANCE = re.compile(r"(?:累计|仍|剩余|处于|共计?).*§|§[余总]额")
_FILER_WORD = re.compile(r"本?公司(?!股[份票权东]|总股本|董事)")
_OWN_SHARES = re.compile(r"(本?公司)的?(?:[\d,.%万亿股]*股[份票权]|总股本)")
_IN_A_LABEL = re.compile(r"[^,。;:\s]{0,20}(?::|\t)")
_STAKE_IN_FILER = re.compile(r"[增减]持|回购|举牌")


@dataclass(eq=False)
class Mention:
    event: Event
    sentence: int
    cue: Cue
    sure: float  # the model's confidence, or more if the sentence's grammar bears it out
    facts: dict[str, list[Fact]] = field(default_factory=dict)
    version: int = 0
    balance: bool = False  # a running total, as 累计质押 is

    @property
    def wording(self) -> Wording:
        return wording(self.event.type)

    @property
    def decided(self) -> bool:
        return self.event.status is not Status.SUGGESTED

    @property
    def authored(self) -> bool:
        """A person made or changed it, and did not merely let a suggestion stand."""
        return self.event.status in (Status.IMPORTED, Status.CORRECTED, Status.ADDED)

    @property
    def parties(self) -> dict[str, list[str]]:
        named = {
            slot: [f.name for f in own if f.name and not f.loose]
            for slot, own in self.facts.items()
        }
        return {slot: names for slot, names in named.items() if names}

    @property
    def figures(self) -> dict[str, list[Value]]:
        found = {slot: [f.value for f in own if f.value] for slot, own in self.facts.items()}
        return {slot: values for slot, values in found.items() if values}

    def drop(self, name: str, *, but: str) -> None:
        for slot in self.facts.keys() - {but}:
            own = self.facts[slot]
            self.facts[slot] = [f for f in own if not f.name or name_key(f.name) != name_key(name)]


def _one_side_each(facts: dict[str, list[Fact]]) -> None:
    """A model may put one name on both sides. It leaves the side that has another."""
    for sides in (("obj", "sub"), ("target", "seller"), ("buyer", "target"), ("buyer", "seller")):
        side, other = sorted(sides, key=lambda slot: -len(facts.get(slot, ())))
        taken = {one.name for one in facts.get(other, ())} - {None}
        facts[side] = [one for one in facts.get(side, ()) if one.name not in taken]


def _is_cut_short(reader: Reader, marked: Fact, whole: Fact) -> bool:
    """The marked words only ever occur as the beginning of the whole name."""
    short, long = marked.words(reader.folded), whole.words(reader.folded)
    if short == long or not long.startswith(short) or marked.name != marked.words(reader.text):
        return False
    return reader.folded.count(short) == reader.folded.count(long) > 1


def _overrules(
    reader: Reader,
    mention: Mention,
    fact: Fact,
    marked: Sequence[Fact],
    *,
    framed: bool,
    acts: bool,
) -> bool:
    """Whether what the grammar gives takes the place of what a model marked in that slot."""
    agreeing = [one for one in marked if reader.alike(one, fact)]
    if acts:  # in 甲公告，子公司乙中标…, a model is apt to take 甲 for the winner
        return not agreeing and all(reader.parties.is_filer(one.name) for one in marked)
    if not framed:
        return False
    if len(marked) == 1 and fact.name and _is_cut_short(reader, marked[0], fact):
        return True
    # Of a sentence with several triggers, a doubtful model pools the arguments.
    return (mention.event.confidence or 0) < SURE and not len(agreeing) == len(marked) == 1


def _add_grammar(reader: Reader, mention: Mention, sentence: Span) -> None:
    """Fill the slots that were left empty, and mend a suggestion's names."""
    own, trigger, folded = mention.wording, mention.event.trigger, reader.folded
    slots, subject, related = grammar_of(folded, sentence, trigger, own, reader.parties.knows)
    if is_stated(folded, trigger, own, slots):
        mention.sure = max(mention.sure, SURE)
    framed = slots.keys() - {subject}
    if own.issuer and (own.issuer not in slots or _STAKE_IN_FILER.search(trigger.of(folded))):
        slots[own.issuer] = [Span(*one.span(1)) for one in _OWN_SHARES.finditer(folded, *sentence)]
    if own.family in IN_COURT and not slots.get("obj"):
        words = (Span(*one.span()) for one in _FILER_WORD.finditer(folded, *sentence))
        slots["obj"] = [one for one in words if reader.parties.means_filer(one)][:1]
    for slot, spans in slots.items():
        holds, labelled = FIGURES.get(slot, ValueKind.TEXT), mention.facts.get(slot, [])
        named = (one if slot in FIGURES else reader.parties.trimmed(one) for one in spans)
        read = (reader.fact(one, holds, party=slot not in FIGURES) for one in named)
        facts = list({one.name or one.value: one for one in read if one.name or one.value}.values())
        if not facts:
            continue
        first = facts[0]
        if not mention.decided and _overrules(
            reader,
            mention,
            first,
            labelled,
            framed=slot in framed,
            acts=related and slot == subject,
        ):
            same = [one for one in labelled if reader.alike(one, first)]
            mention.facts[slot] = same if len(labelled) > 1 and same else facts
            mention.drop(first.name or "", but=slot)
        elif not any(one.name or one.value for one in labelled) and not any(
            reader.alike(first, one) for some in mention.facts.values() for one in some
        ):
            mention.facts[slot] = facts


def _mention(reader: Reader, event: Event) -> Mention:
    stage, trigger, folded = event.choices.stage, event.trigger, reader.folded
    index = reader.sentence_at(trigger.start)
    sentence = reader.sentences[index]
    cue = Cue(stage) if stage else cue_of(reader.text, sentence, event)
    mention = Mention(event, index, cue, event.confidence or 0)
    mention.version = reader.version(trigger, index)
    before = folded[max(trigger.start - 6, sentence.start) : trigger.start]
    around = f"{before}§{folded[trigger.end : trigger.end + 4]}"
    totalled = _BALANCE.search(around) and "本次" not in before and cue is not Cue.ENDED
    mention.balance = event.type in ("质押", "担保") and bool(totalled)
    roles = reader.schema.by_key[event.type].by_key
    passing = not mention.decided and _IN_PASSING.search(around)
    for argument in event.arguments:
        role, span = roles[argument.role], argument.span
        fact = reader.fact(span, role.holds, party=is_party(role), role=role.key)
        slot = mention.wording.slot(role.key)
        if slot == "proportion" and _OF_HOLDING.search(folded, max(span.start - 16, 0), span.start):
            slot = "own"
        own = mention.facts.setdefault(slot, [])
        if not (passing and fact.party) and not any(reader.alike(fact, one) for one in own):
            own.append(fact)
    buys_back = mention.wording.family == DEAL and "回购" in trigger.of(folded)
    if not (mention.decided or buys_back):
        _one_side_each(mention.facts)
    if not (passing or mention.balance):
        _add_grammar(reader, mention, sentence)
    actor = mention.wording.actor_of(trigger.of(folded))
    if actor in mention.facts and reader.is_headline(index):
        mention.facts[actor] = [
            replace(one, loose=reader.parties.is_filer(one.name)) for one in mention.facts[actor]
        ]
    return mention


def _is_noise(reader: Reader, event: Event, beside: Sequence[Event], formed: set[str]) -> bool:
    """Of a model's suggestion. `formed` has the families of which the document is a form."""
    folded, own, trigger = reader.folded, wording(event.type), event.trigger
    if own.family in formed and _IN_A_LABEL.match(folded, trigger.end):
        return True
    rivals = [one for one in beside if one is not event and one.trigger.overlaps(trigger)]
    if any(one.stated and wording(one.type).family == own.family for one in rivals):
        return True
    if own.words.search(trigger.of(folded)):
        return False
    # A verdict is suggested as a lawsuit too, on the same trigger.
    taken = any(wording(one.type).words.search(one.trigger.of(folded)) for one in rivals)
    return taken or (event.confidence or 0) < SURE


def mentions_in(reader: Reader) -> Iterator[Mention]:
    formed = {wording(one.type).family for one in form_events(reader.text)}
    for passage in reader.document.passages:
        events = passage.labelling(Task.EVENTS).events
        for event in events:
            is_open = event.status is Status.SUGGESTED and not event.stated
            if not (is_open and _is_noise(reader, event, events, formed)):
                yield _mention(reader, event)
