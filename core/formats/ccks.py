"""`ccks`: the competition's JSON lines, in and out."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from core.documents import Document, Passage, content_id
from core.formats.columns import company_and_date
from core.formats.fields import check_word, field, span_in, status_of
from core.formats.json_records import Record, json_records
from core.formats.limits import PAGES
from core.formats.source import Reading, Source
from core.labels import TRIGGER, Argument, Choices, Event, Labelling, Stage, Status, Task
from core.messages import FinSieveError
from core.schema import Schema
from core.spans import Span

_OWN_FIELDS = {"id", "content", "events", "status", "covers", "passages"}


def read_ccks(
    source: Source, reading: Reading, texts: Mapping[str, str] | None = None
) -> list[Document]:
    """`texts`, by id, stands in for the content that a bare submission leaves out."""
    return ccks_documents(json_records(source, reading), source.name, reading, texts)


def ccks_documents(
    records: Iterable[Record], source: str, reading: Reading, texts: Mapping[str, str] | None = None
) -> list[Document]:
    """Other tools' formats are put in this one's shape, and checked here."""
    documents: list[Document] = []
    covered_by_default: list[Passage] = []
    text_of: dict[str, str] = {}
    for place, record in records:
        try:
            document = _document(record, source, reading, texts or {})
            if text_of.setdefault(document.id, document.text) != document.text:
                raise FinSieveError(
                    "The id “{id}” is on an earlier record, with other text. Give each its own id.",
                    id=document.id,
                )
        except FinSieveError as error:
            raise error.at(place) from None
        documents.append(document)
        says_coverage = {"covers", "passages"} & record.keys()
        labelled = record.get("events") is not None and record.get("status") != "unreviewed"
        # An open suggestion shows that nobody has finished with the record.
        if labelled and not says_coverage and not _has_suggestions(record):
            covered_by_default += document.passages

    covers = frozenset(reading.schema.type_named(name).key for name in reading.covers) or frozenset(
        label.kind
        for passage in covered_by_default
        for label in passage.labelling(Task.EVENTS).labels
    )
    for passage in covered_by_default:
        passage.labellings[Task.EVENTS] = Labelling(passage.labelling(Task.EVENTS).labels, covers)
    return documents


def _has_suggestions(record: dict[str, Any]) -> bool:
    return any(event.get("status") == Status.SUGGESTED for event in record["events"])


def from_other_tool(fields: dict[str, Any], text: str, events: list[Any]) -> dict[str, Any]:
    """A `ccks` record. Events added or accepted in an unreviewed export are labels."""
    record = fields | {"content": text, "events": events}
    decided = any(event.get("status") != Status.SUGGESTED for event in events)
    if decided and record.get("status") == "unreviewed":
        record |= {"status": "partial", "covers": []}
    return record


def mention(text: str, span: Span, role: str) -> dict[str, Any]:
    return {"word": span.of(text), "span": list(span), "role": role}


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
        page = part.get("page") if part is not record else None
        page = page if type(page) is int and 0 < page <= PAGES else None
        tabular = part is not record and part.get("tabular") is True
        passages.append(Passage(span, labellings, page, tabular))
    spans = [passage.span for passage in passages]
    if any(one.end > following.start for one, following in pairwise(spans)):
        raise FinSieveError("“passages” must be in order and must not overlap.")
    columns = {name: value for name, value in record.items() if name not in _OWN_FIELDS}
    document = Document(given_id or content_id(text), text, source, passages, columns)
    if columns:
        document.company, document.date = company_and_date(columns)
    if events and len(document.labelling(Task.EVENTS).labels) != len(events):
        raise FinSieveError("A trigger lies outside every span in “passages”.")
    return document


def _type_key(name: str, roles: Iterable[str], reading: Reading) -> str:
    if reading.extend_schema:
        roles = list(roles)
        if not all(one.strip() for one in (name, *roles)):
            raise FinSieveError("An event type or a role has no name.")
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
    for role, one in named:
        span = span_in(text, field(one, "span", list))
        check_word(text, span, field(one, "word", str))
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
    return Event(
        key, triggers[0], tuple(arguments), status=status_of(event), choices=_choices(event, text)
    )


def _choices(event: Any, text: str) -> Choices:
    stage, same_as = field(event, "stage", str, ""), field(event, "same_as", list, [])
    return Choices(
        stage_named(stage) if stage else None,
        span_in(text, same_as) if same_as else None,
        event.get("apart") is True,
    )


def stage_named(name: str) -> Stage:
    if name not in list(Stage):
        raise FinSieveError(
            "“{stage}” is not a stage. Use one of {known}.", stage=name, known=", ".join(Stage)
        )
    return Stage(name)


def events_json(document: Document, schema: Schema, *, submission: bool) -> list[dict[str, Any]]:
    events = []
    for event in document.labelling(Task.EVENTS).events:
        if submission and event.stated and event.status is Status.SUGGESTED:
            continue  # an entry is the model's work
        event_type = schema.by_key[event.type]
        mentions = [mention(document.text, event.trigger, TRIGGER)] + [
            mention(document.text, one.span, event_type.by_key[one.role].name)
            for one in event.arguments
        ]
        written: dict[str, Any] = {"type": event_type.name, "mentions": mentions}
        if not submission:
            written |= {"status": event.status, **event.choices.to_json()}
            if event.status is Status.SUGGESTED:
                written["confidence"] = event.confidence
        events.append(written)
    return events


def ccks_record(document: Document, schema: Schema, *, submission: bool = False) -> dict[str, Any]:
    def names(labelling: Labelling) -> list[str]:
        return [one.name for one in schema.types if one.key in labelling.covers]

    events = events_json(document, schema, submission=submission)
    record: dict[str, Any] = {"id": document.id, "content": document.text, "events": events}
    if submission:
        return record
    parts = [passage.labelling(Task.EVENTS) for passage in document.passages]
    decided = [
        bool(part.covers) or any(one.status is not Status.SUGGESTED for one in part.labels)
        for part in parts
    ]
    status = "unreviewed" if not any(decided) else "reviewed" if all(decided) else "partial"
    record |= {"status": status, "covers": names(document.labelling(Task.EVENTS))}
    passages = [
        {"span": list(passage.span), "covers": names(part)}
        | ({"page": passage.page} if passage.page else {})
        | ({"tabular": True} if passage.tabular else {})
        for passage, part in zip(document.passages, parts, strict=True)
    ]
    if passages != [{"span": [0, len(document.text)], "covers": record["covers"]}]:
        record["passages"] = passages
    return record | {k: v for k, v in document.columns.items() if k not in _OWN_FIELDS}


def ccks_lines(documents: Iterable[Document], schema: Schema, *, submission: bool) -> Iterator[str]:
    for document in documents:
        record = ccks_record(document, schema, submission=submission)
        yield json.dumps(record, ensure_ascii=False) + "\n"
