"""Events that a form, a table or a set phrase states. They are suggested beside a model's own.

A model reads one passage at a time, and a form spreads one event over many.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from core.labels import Argument, Event, Label
from core.numerals.reading import folded_text
from core.records.fields import DAY, VALUES, Field, fields_in, table_rows
from core.records.names import RELATION, THE_FILER, is_person
from core.records.wording import FIGURES, Form, known_types, role_for, wording
from core.schema import starter_schema
from core.spans import Span

_CONFIDENCE = 0.8
_PLACE = r"\([^\W\d]{1,4}\)"
_NAME = rf"(?![及其])(?:(?![已将拟的与])[^\W\d]|{_PLACE}){{2,30}}?"
_AFTER_A_NAME = rf"(?!{_PLACE})[(于在就向的\d]|针?对[该其于]|为本次|共同|正式|重新|分别|申请"
_PARTS = {
    "sub": rf"(?:^|(?<=[,。;\n]))(?:根据)?(?P<sub>{THE_FILER}|(?![由如若根经]){_NAME})"
    r"(?:[已将拟于及、(][^,。;与]{0,40}?|近日|日前)?",
    "obj": rf"(?:{THE_FILER})?(?:{RELATION})?(?P<obj>{_NAME})(?={_AFTER_A_NAME}|提供|[签订及、])",
    "obj_too": rf"(?P<obj_too>{_NAME})(?={_AFTER_A_NAME}|[签订])",
    "aside": rf"(?:(?={_AFTER_A_NAME}|[及、])(?:[^,。;\n]|,(?=\d{{3}})){{1,60}}?)?",
}


def _event(type_key: str, trigger: Span, values: Iterable[tuple[str, Span]], folded: str) -> Event:
    event_type = starter_schema().by_key[type_key]
    arguments = (
        Argument(role.key, span, _CONFIDENCE)
        for slot, span in values
        if (role := role_for(event_type, slot, person=is_person(span.of(folded))))
    )
    return Event(type_key, trigger, tuple(arguments), _CONFIDENCE)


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


def _from_fields(folded: str, type_key: str) -> Iterator[Event]:
    own = wording(type_key)
    for form in own.forms:
        if not (anywhere := form.trigger.search(folded)) or not form.when.search(folded):
            continue
        fields = [one for one in fields_in(folded, Span(0, len(folded)), own) if one.in_form]
        for block in (*_blocks(fields, form), *table_rows(folded, own)):
            if len(block) > 1 and form.needs <= {one.slot for one in block}:
                # The trigger that lies nearest, in a label if one has it.
                start, end = min(one.label for one in block).start, block[-1].value.end
                found = form.trigger.search(folded, start, end)
                if found or "\t" not in folded[start:end]:
                    values = ((one.slot, one.value) for one in block)
                    yield _event(type_key, Span(*(found or anywhere).span()), values, folded)


@cache
def _phrases(type_key: str) -> list[re.Pattern[str]]:
    return [re.compile(one.format(**_PARTS)) for one in wording(type_key).sentences]


def _from_phrases(folded: str, sentence: Span, type_key: str) -> Iterator[Event]:
    words = sentence.of(folded)
    for phrase in _phrases(type_key) if wording(type_key).words.search(words) else ():
        for found in phrase.finditer(words):
            spans = {
                name: Span(*found.span(name)) for name, one in found.groupdict().items() if one
            }
            trigger = spans.pop("trigger")
            values = [(name.removesuffix("_too"), span) for name, span in spans.items()]
            if day := re.compile(DAY).search(words, max(found.start() - 14, 0), trigger.start):
                values.append(("date", Span(*day.span())))
            if money := re.compile(rf"{VALUES['money']}(?<=元)").search(
                words, found.start(), found.end() + 20
            ):
                values.append(("money", Span(*money.span())))
            yield _event(type_key, trigger, values, words).shifted(sentence.start)


@lru_cache(maxsize=16)
def _form_events(text: str) -> list[Event]:
    folded = folded_text(text)
    return (
        [one for key in known_types() for one in _from_fields(folded, key)] if "\n" in text else []
    )


def with_stated(labels: Sequence[Label], text: str, passage: Span) -> list[Label]:
    """A model's suggestions for a passage, and the events that are stated outright there.

    A text of one passage, as a competition's record is, gets no event from a set phrase.
    """

    def overlaps(label: Label, others: Sequence[Label]) -> bool:
        return any(one.kind == label.kind and one.anchor.overlaps(label.anchor) for one in others)

    stated = [one for one in _form_events(text) if passage.contains(one.trigger)]
    kept = [*(one for one in labels if not overlaps(one, stated)), *stated]
    if passage.end - passage.start < len(text.strip()):
        folded = folded_text(text)
        phrased = [one for key in known_types() for one in _from_phrases(folded, passage, key)]
        kept += [one for one in phrased if not overlaps(one, kept)]
    return sorted(dict.fromkeys(kept), key=lambda label: label.anchor)
