"""Events that a form, a table or a set phrase states. They are suggested beside a model's own.

A model reads one passage at a time, and a form spreads one event over many.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from core.labels import Argument, Event, Label
from core.numerals.reading import folded_text
from core.records.definitions import definitions_in
from core.records.fields import DAY, Field, fields_in, table_rows
from core.records.frames import grammar_of, is_stated
from core.records.names import is_person
from core.records.stages import Cue, cue_of
from core.records.wording import FIGURES, Form, known_types, role_for, wording
from core.schema import starter_schema
from core.spans import Span

_IN_A_FORM, _IN_A_PHRASE = 0.8, 0.5  # what stands for their confidence
_DAY = re.compile(DAY)


def _event(type_key: str, trigger: Span, values: Iterable[tuple[str, Span]], folded: str) -> Event:
    event_type = starter_schema().by_key[type_key]
    arguments = (
        Argument(role.key, span)
        for slot, span in values
        if (role := role_for(event_type, slot, person=is_person(span.of(folded))))
    )
    return Event(type_key, trigger, tuple(arguments), _IN_A_FORM, stated=True)


def _blocks(fields: Sequence[Field], form: Form) -> Iterator[list[Field]]:
    """A form that names a party again, once it is filled in, has gone on to its next event."""
    block: list[Field] = []
    for field in fields:
        earlier = next((one for one in block if one.slot == field.slot), None)
        if not earlier or earlier.label == field.label:
            block.append(field)
        elif field.slot not in FIGURES and form.needs <= {one.slot for one in block}:
            yield block
            block = [*(one for one in block if one.slot == "date"), field]
    yield block


def _itemised(folded: str, block: list[Field], fields: Sequence[Field]) -> list[list[Field]]:
    """A form that totals several parties may go on to give each one's own amount."""
    names = [one for one in block if one.slot == "obj"]
    rest = [one for one in block if one.slot not in ("obj", "money")]
    items = []
    for name in names if len(names) > 1 else ():
        again = folded.find(f"\n{name.value.of(folded)}", block[-1].value.end)
        later = (one for one in fields if one.slot == "money" and one.label.start > again > 0)
        if amount := next(later, None):
            items.append([*rest, name, amount])
    return items if len({item[-1] for item in items}) == len(names) > 1 else [block]


def _from_fields(folded: str, type_key: str) -> Iterator[Event]:
    own = wording(type_key)
    for form in own.forms:
        if not (anywhere := form.trigger.search(folded)) or not form.when.search(folded):
            continue
        fields = [one for one in fields_in(folded, Span(0, len(folded)), own) if one.in_form]
        blocks = (
            one for block in _blocks(fields, form) for one in _itemised(folded, block, fields)
        )
        for block in (*blocks, *table_rows(folded, own)):
            if len(block) > 1 and form.needs <= {one.slot for one in block}:
                # The trigger that lies nearest, in a label if one has it.
                start, end = min(one.label for one in block).start, block[-1].value.end
                found = form.trigger.search(folded, start, end)
                if found or "\t" not in folded[start:end]:
                    values = ((one.slot, one.value) for one in block)
                    yield _event(type_key, Span(*(found or anywhere).span()), values, folded)


def _from_phrases(text: str, sentence: Span, type_key: str) -> Iterator[Event]:
    own, folded = wording(type_key), folded_text(text)
    matches = (one for phrase in own.phrases for one in phrase.trigger.finditer(folded, *sentence))
    for trigger in sorted({Span(*one.span()) for one in matches}):
        slots = grammar_of(folded, sentence, trigger, own, definitions_in(text).__contains__).slots
        if is_stated(folded, trigger, own, slots):
            values = [(slot, span) for slot, spans in slots.items() for span in spans]
            days = _DAY.finditer(folded, sentence.start, trigger.start)
            values += [("date", Span(*day.span())) for day in days][-1:]
            event = replace(_event(type_key, trigger, values, folded), confidence=_IN_A_PHRASE)
            if cue_of(text, sentence, event) is not Cue.VOID:
                yield event


@lru_cache(maxsize=16)
def form_events(text: str) -> list[Event]:
    folded = folded_text(text)
    has_fields = folded.count(":") > 1 or "\t" in folded
    return [one for key in known_types() if has_fields for one in _from_fields(folded, key)]


def with_stated(labels: Sequence[Label], text: str, passage: Span) -> list[Label]:
    """A model's suggestions for a passage, and the events that are stated outright there.

    A form's event takes the place of the model's, unless the text is one passage, as a
    competition's record is. A set phrase adds an event only where the model has none of its family.
    """

    def met(event: Event, others: Iterable[Label]) -> bool:
        family = wording(event.type).family
        return any(
            one.anchor.overlaps(event.anchor) and wording(one.kind).family == family
            for one in others
        )

    formed = [one for one in form_events(text) if passage.contains(one.trigger)]
    folded, whole = folded_text(text), passage == (0, len(text))
    kept = [one for one in labels if whole or not (isinstance(one, Event) and met(one, formed))]
    kept += [one for one in formed if one not in kept]
    for key in known_types():
        for event in _from_phrases(text, passage, key):
            # One 担保 or 中标 is often said twice in a sentence.
            spans = {one.span for one in event.arguments}
            said = [
                one for one in kept if isinstance(one, Event) and (one.type == key or one.stated)
            ]
            again = any(spans <= {part.span for part in one.arguments} for one in said)
            usual = (one for one in kept if wording(one.kind).words.search(one.anchor.of(folded)))
            if not (again or met(event, [*usual, *(one for one in said if one.stated)])):
                kept.append(event)
    return sorted(kept, key=lambda label: label.anchor)
