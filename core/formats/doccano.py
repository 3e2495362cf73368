"""`doccano`: relation JSON lines, in and out.

An event is an entity labelled with its type, and a relation, named for the role, to each argument.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from core.documents import Document
from core.formats.ccks import ccks_documents, ccks_record, from_other_tool, mention
from core.formats.fields import field, span_in
from core.formats.json_records import Record, json_records
from core.formats.source import Reading, Source
from core.labels import TRIGGER, Status
from core.messages import FinSieveError
from core.schema import Schema
from core.spans import Span

# doccano keeps a record's extra fields but not an entity's, so statuses are listed on the record.
_STATUSES = "event_statuses"
_OWN_FIELDS = {"text", "entities", "relations", "Comments", _STATUSES}


def read_doccano(source: Source, reading: Reading) -> list[Document]:
    entities = events = 0

    def records() -> Iterator[Record]:
        nonlocal entities, events
        for place, record in json_records(source, reading):
            try:
                converted = _as_ccks(record, reading)
            except FinSieveError as error:
                raise error.at(place) from None
            entities += bool(record.get("entities"))
            events += len(converted["events"])
            yield place, converted

    documents = ccks_documents(records(), source.name, reading)
    if entities and not events:
        raise FinSieveError(
            "{file}: no entity is labelled with an event type. Label each trigger with its type,"
            " such as 收购.",
            file=source.name,
        )
    return documents


def _as_ccks(record: dict[str, Any], reading: Reading) -> dict[str, Any]:
    text = field(record, "text", str)
    entities: dict[str, tuple[str, Span]] = {}
    for one in field(record, "entities", list, []):
        label = field(one, "label", str)
        if str(one.get("id")) in entities:
            raise FinSieveError("Each entity needs its own “id”.")
        span = span_in(text, [one.get("start_offset"), one.get("end_offset")])
        entities[str(one.get("id"))] = label, span
    statuses = [
        (field(one, "type", str), one.get("span"), one.get("status"))
        for one in field(record, _STATUSES, list, [])
    ]
    known = {*reading.schema.by_name, *(name for name, _, _ in statuses)}
    arguments: dict[str, list[Any]] = {key: [] for key in entities if entities[key][0] in known}
    for relation in field(record, "relations", list, []):
        role = field(relation, "type", str)
        trigger, argument = str(relation.get("from_id")), str(relation.get("to_id"))
        if missing := {trigger, argument} - entities.keys():
            raise FinSieveError("{id} is referred to, but not defined.", id=min(missing))
        if entities[argument][0] in known and entities[trigger][0] not in known:
            trigger, argument = argument, trigger
        arguments.setdefault(trigger, []).append(mention(text, entities[argument][1], role))

    events = []
    for key, (name, span) in entities.items():
        if key in arguments:
            events.append(
                {"type": name, "mentions": [mention(text, span, TRIGGER), *arguments[key]]}
            )
            if listed := next((one for one in statuses if one[:2] == (name, list(span))), None):
                statuses.remove(listed)
                events[-1]["status"] = listed[2]
    fields = {name: value for name, value in record.items() if name not in _OWN_FIELDS}
    if _STATUSES not in record and record.get("status") == "unreviewed":
        events = [event | {"status": Status.SUGGESTED} for event in events]
    return from_other_tool(fields, text, events)


def doccano_lines(documents: Iterable[Document], schema: Schema) -> Iterator[str]:
    for document in documents:
        record = ccks_record(document, schema)
        entities: list[dict[str, Any]] = []
        relations: list[dict[str, Any]] = []
        statuses = []
        # doccano refuses a second entity with the same label and span, so arguments share one.
        shared: dict[tuple[str, int, int], int] = {}

        for event in record.pop("events"):
            trigger, *arguments = event["mentions"]
            trigger_id = _add_entity(entities, event["type"], *trigger["span"])
            statuses.append(
                {"type": event["type"], "span": trigger["span"], "status": event["status"]}
            )
            for one in arguments:
                key = (one["role"], *one["span"])
                shared[key] = shared.get(key) or _add_entity(entities, *key)
                link = {"from_id": trigger_id, "to_id": shared[key], "type": one["role"]}
                relations.append({"id": len(relations) + 1, **link})
        own = {"id": record.pop("id"), "text": record.pop("content"), "entities": entities}
        own |= {"relations": relations, _STATUSES: statuses}
        yield json.dumps(own | record | own, ensure_ascii=False) + "\n"


def _add_entity(entities: list[dict[str, Any]], label: str, start: int, end: int) -> int:
    number = len(entities) + 1
    entities.append({"id": number, "label": label, "start_offset": start, "end_offset": end})
    return number
