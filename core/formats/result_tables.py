"""Results as rows of cells. Each function yields its header first."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from core.documents import Document, Passage
from core.formats.ccks import events_json
from core.formats.finnum import answered_rows
from core.labels import TRIGGER, Argument, Event, Label, Status, Task
from core.numerals.subjects import metric_and_period
from core.numerals.values import Value, argument_value, numeral_value
from core.schema import Role, Schema, ValueKind

Cell = str | int | float | Decimal | None
Rows = Iterator[Sequence[Cell]]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a writer needs beside the documents."""

    schema: Schema
    task: Task = Task.EVENTS  # the competition that `submission-csv` is for
    submission: bool = False
    columns: Sequence[str] = ()  # imported columns, which follow the format's own
    currency: str | None = None  # of a bare 元


def _confidence(label: Label, confidence: float | None) -> float | None:
    """A person's own correction or addition has no confidence."""
    return confidence if label.status in (Status.SUGGESTED, Status.ACCEPTED, Status.BULK) else None


def _origin(document: Document, passage: Passage, layout: Layout) -> list[Cell]:
    given = (document.columns.get(name) for name in layout.columns)
    imported = [
        json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell
        for cell in given
    ]
    return [passage.span.of(document.text), document.source, passage.page, *imported]


def _header(own: Iterable[str], layout: Layout) -> list[str]:
    names = [*own, "sentence", "source", "page"]
    return [*names, *(f"{name} (imported)" if name in names else name for name in layout.columns)]


def _events(documents: Iterable[Document]) -> Iterator[tuple[Document, Passage, int, Event]]:
    """Events are numbered from 1 within their document."""
    for document in documents:
        found = [(p, e) for p in document.passages for e in p.labelling(Task.EVENTS).events]
        for number, (passage, event) in enumerate(found, 1):
            yield document, passage, number, event


def role_value(text: str, argument: Argument, role: Role, currency: str | None) -> Value | None:
    if role.holds is ValueKind.TEXT:
        return None
    return argument_value(text, argument.span, role.holds.value, currency=currency)


def _value_cells(value: Value | None) -> tuple[Cell, Cell, Cell]:
    return (value.value, value.unit, value.end) if value else (None, None, None)


def mention_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    own = "id,event_id,event_type,role,word,start,end,value,unit,confidence,status,value_end"
    yield _header(own.split(","), layout)
    for document, passage, number, event in _events(documents):
        event_type, origin = layout.schema.by_key[event.type], _origin(document, passage, layout)
        for mention in event.mentions:
            role = event_type.by_key.get(mention.role)
            value, unit, end = _value_cells(
                role_value(document.text, mention, role, layout.currency) if role else None
            )
            yield [
                *(document.id, number, event_type.name, role.name if role else TRIGGER),
                *(mention.span.of(document.text), *mention.span, value, unit),
                *(_confidence(event, mention.confidence), event.status, end, *origin),
            ]


def event_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    roles = list(dict.fromkeys(role.name for one in layout.schema.types for role in one.roles))
    own = ["id", "event_id", "event_type", TRIGGER, *roles]
    yield [*_header(own, layout), "confidence", "status"]
    for document, passage, number, event in _events(documents):
        event_type = layout.schema.by_key[event.type]
        words: dict[str, dict[str, None]] = {}  # a name that is said twice is listed once
        for argument in event.arguments:
            name = event_type.by_key[argument.role].name
            words.setdefault(name, {})[argument.span.of(document.text)] = None
        yield [
            *(document.id, number, event_type.name, event.trigger.of(document.text)),
            *("; ".join(words.get(role, ())) for role in roles),
            *_origin(document, passage, layout),
            *(_confidence(event, event.confidence), event.status),
        ]


def numeral_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    own = "id,target_numeral,offset,category,claim,value,unit,confidence,status,metric,period"
    yield [*_header(own.split(","), layout), "value_end"]
    for document in documents:
        text = document.text
        for passage in document.passages:
            origin = _origin(document, passage, layout)
            for one in passage.labelling(Task.NUMERALS).numerals:
                value, unit, end = _value_cells(
                    numeral_value(text, one.span, category=one.category, currency=layout.currency)
                )
                yield [
                    *(document.id, one.span.of(text), one.span.start, one.category, int(one.claim)),
                    *(value, unit, _confidence(one, one.confidence), one.status),
                    *(metric_and_period(text, one.span) if one.claim else ("", "")),
                    *(*origin, end),
                ]


def submission_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    if layout.task is Task.EVENTS:
        yield ["id", "events"]
        for document in documents:
            events = events_json(document, layout.schema, submission=True)
            yield [document.id, json.dumps(events, ensure_ascii=False)]
        return
    yield ["id", "target_numeral", "offset", "prediction", "category_prediction"]
    for document, target, label in answered_rows(documents):
        asked = (
            target.fields.get("id", target.row),
            target.span.of(document.text),
            target.span.start,
        )
        yield [*asked, *((int(label.claim), label.category) if label else (None, None))]
