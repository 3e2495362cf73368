"""`ccks`: the competition's JSON lines, in and out."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from core.documents import Document, Passage, content_id
from core.formats.fields import check_characters, check_word, field, span_in, status_of
from core.formats.source import Reading, Source
from core.labels import TRIGGER, Argument, Event, Labelling, Status, Task
from core.messages import FinSieveError
from core.schema import Schema
from core.spans import Span

_OWN_FIELDS = {"id", "content", "events", "status", "covers", "passages"}


def read_ccks(
    source: Source, reading: Reading, texts: Mapping[str, str] | None = None
) -> list[Document]:
    """`texts`, by id, stands in for the content that a bare submission leaves out."""
    documents: list[Document] = []
    covered_by_default: list[Passage] = []
    first_seen: dict[str, tuple[int, str]] = {}
    # Not splitlines(), which also breaks at separators that JSON allows inside a string.
    for number, line in enumerate(source.text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = _parse(line)
            document = _document(record, source.name, reading, texts or {})
            earlier, text = first_seen.setdefault(document.id, (number, document.text))
            if text != document.text:
                raise FinSieveError(
                    "The id “{id}” is also on line {line}, with other text. Give each its own id.",
                    id=document.id,
                    line=earlier,
                )
        except FinSieveError as error:
            raise error.at(source.line(number)) from None
        documents.append(document)
        if "events" in record and not {"covers", "passages"} & record.keys():
            covered_by_default += document.passages if record.get("status") != "unreviewed" else []

    covers = frozenset(reading.schema.type_named(name).key for name in reading.covers) or frozenset(
        label.kind
        for passage in covered_by_default
        for label in passage.labelling(Task.EVENTS).labels
    )
    for passage in covered_by_default:
        passage.labellings[Task.EVENTS] = Labelling(passage.labelling(Task.EVENTS).labels, covers)
    return documents


def _parse(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise FinSieveError(
            "This is not valid JSON ({reason}). Each line must be one whole record.",
            reason=getattr(error, "msg", type(error).__name__),
        ) from None
    if not isinstance(record, dict):
        raise FinSieveError("Expected an object with “{name}”.", name="content")
    if "\\ud" in line or "\\uD" in line:
        check_characters(record)
    return record


def _document(
    record: dict[str, Any], source: str, reading: Reading, texts: Mapping[str, str]
) -> Document:
    given_id = record.get("id")
    given_id = str(given_id) if type(given_id) is int else field(record, "id", str, "")
    text = field(record, "content", str, texts.get(given_id))
    events = [_event(event, text, reading) for event in field(record, "events", list, [])]
    if not reading.keep_suggestions:
        unreviewed = record.get("status") == "unreviewed"
        events = [e for e in events if e.status is not Status.SUGGESTED and not unreviewed]

    passages = []
    for part in field(record, "passages", list, [record]):
        span = Span(0, len(text)) if part is record else span_in(text, field(part, "span", list))
        names = field(part, "covers", list, []) if record.get("status") != "unreviewed" else []
        covers = frozenset(_type_key(str(name), [], reading) for name in names)
        own = tuple(event for event in events if span.start <= event.trigger.start < span.end)
        labellings = {Task.EVENTS: Labelling(own, covers)} if own or covers else {}
        passages.append(Passage(span, labellings))
    spans = [passage.span for passage in passages]
    if any(one.end > following.start for one, following in pairwise(spans)):
        raise FinSieveError("“passages” must be in order and must not overlap.")
    columns = {name: value for name, value in record.items() if name not in _OWN_FIELDS}
    document = Document(given_id or content_id(text), text, source, passages, columns)
    if len(document.labelling(Task.EVENTS).labels) != len(events):
        raise FinSieveError("A trigger lies outside every span in “passages”.")
    return document


def _type_key(name: str, roles: Iterable[str], reading: Reading) -> str:
    if reading.extend_schema:
        reading.schema = reading.schema.extended(name, roles)
    return reading.schema.type_named(name).key


def _event(event: Any, text: str, reading: Reading) -> Event:
    name = field(event, "type", str)
    if "mentions" in event:
        named = [(field(one, "role", str), one) for one in field(event, "mentions", list)]
    else:  # CasEE's spelling
        by_role = field(event, "args", dict, {})
        named = [(TRIGGER, field(event, TRIGGER, dict))]
        named += [(role, one) for role in by_role for one in field(by_role, role, list)]
    key = _type_key(name, (role for role, _ in named if role != TRIGGER), reading)
    triggers, arguments = [], []
    for role, mention in named:
        span = span_in(text, field(mention, "span", list))
        check_word(text, span, field(mention, "word", str))
        if role == TRIGGER:
            triggers.append(span)
        else:
            arguments.append(Argument(reading.schema.by_key[key].role_named(role).key, span))
    if len(set(triggers)) != 1:
        raise FinSieveError(
            "An event needs exactly one trigger, and this {type} has {count}.",
            type=name,
            count=len(triggers),
        )
    return Event(key, triggers[0], tuple(arguments), status=status_of(event))


def events_json(document: Document, schema: Schema, *, submission: bool) -> list[dict[str, Any]]:
    events = []
    for event in document.labelling(Task.EVENTS).events:
        event_type = schema.by_key[event.type]
        mentions = [
            {
                "word": one.span.of(document.text),
                "span": list(one.span),
                "role": TRIGGER if one.role == TRIGGER else event_type.by_key[one.role].name,
            }
            for one in event.mentions
        ]
        written: dict[str, Any] = {"type": event_type.name, "mentions": mentions}
        if not submission:
            written["status"] = event.status
            if event.status is Status.SUGGESTED:
                written["confidence"] = event.confidence
        events.append(written)
    return events


def ccks_lines(documents: Iterable[Document], schema: Schema, *, submission: bool) -> Iterator[str]:
    def names(labelling: Labelling) -> list[str]:
        return [one.name for one in schema.types if one.key in labelling.covers]

    for document in documents:
        events = events_json(document, schema, submission=submission)
        record: dict[str, Any] = {"id": document.id, "content": document.text, "events": events}
        if not submission:
            parts = [passage.labelling(Task.EVENTS) for passage in document.passages]
            decided = [
                bool(part.covers) or any(one.status is not Status.SUGGESTED for one in part.labels)
                for part in parts
            ]
            status = "unreviewed" if not any(decided) else "reviewed" if all(decided) else "partial"
            record |= {"status": status, "covers": names(document.labelling(Task.EVENTS))}
            if [passage.span for passage in document.passages] != [(0, len(document.text))]:
                record["passages"] = [
                    {"span": list(passage.span), "covers": names(part)}
                    for passage, part in zip(document.passages, parts, strict=True)
                ]
            record |= {k: v for k, v in document.columns.items() if k not in _OWN_FIELDS}
        yield json.dumps(record, ensure_ascii=False) + "\n"
