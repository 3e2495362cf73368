"""Results as rows of typed cells. The first row of each table is its header."""

import json
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from core.documents import Document, Passage, content_id
from core.forecasts.standing import Rulings
from core.formats.ccks import events_json
from core.formats.finnum import answered_rows
from core.formats.refs import Ref
from core.labels import TRIGGER, Event, Label, Numeral, Status, Task
from core.numerals.subjects import metric_and_period
from core.numerals.values import Value, numeral_value
from core.records.figures import value_at
from core.records.parties import Parties
from core.records.stages import stage_of
from core.records.wording import is_party
from core.schema import Schema

Cell = str | int | float | Decimal | None
Rows = Iterator[Sequence[Cell]]

EVENT_COLUMNS = ("id", "event_id", "event_type", TRIGGER)
EVENT_STANDING = ("confidence", "status", "stage")
MENTION_COLUMNS = (*EVENT_COLUMNS[:3], "role", "word", "start", "end")
NUMERAL_COLUMNS = ("id", "target_numeral", "offset", "category", "claim")
_READINGS = ("value", "unit", "confidence", "status")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What a writer needs beside the documents."""

    schema: Schema
    task: Task = Task.EVENTS  # the competition that `submission-csv` is for
    submission: bool = False
    columns: Sequence[str] = ()  # imported columns, which follow the format's own
    currency: str | None = None  # of a bare 元
    authors: bool = False  # whether anyone has decided while signed in
    revision: int = 0  # the workspace's newest decision
    records: Container[tuple[str, int]] | None = None  # the only ones wanted: document and number
    rulings: Mapping[str, Rulings] = field(default_factory=dict)  # on figures, by fingerprint


def confidence_of(label: Label, confidence: float | None) -> float | None:
    """A person's own correction or addition has no confidence."""
    return confidence if label.status in (Status.SUGGESTED, Status.ACCEPTED, Status.BULK) else None


def origin_cells(
    document: Document, passage: Passage, layout: Layout, task: Task = Task.EVENTS
) -> list[Cell]:
    given = (document.columns.get(name) for name in layout.columns)
    imported = [
        json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict | bool) else cell
        for cell in given
    ]
    author = [passage.decided_by.get(task)] * layout.authors
    return [passage.span.of(document.text), document.source, passage.page, *imported, *author]


def header(
    before: Iterable[str], layout: Layout, after: Sequence[str] = (), *, words: str = "sentence"
) -> list[str]:
    """The headings of `origin_cells`, between a table's own. None is used twice."""
    names = [*before, words, "source", "page"]
    after = ["decided_by"] * layout.authors + [*after]
    taken = {name.casefold() for name in (*names, *after)}
    imported = [f"{one} (imported)" if one.casefold() in taken else one for one in layout.columns]
    return [*names, *imported, *after]


def numbered_events(document: Document) -> Iterator[tuple[int, tuple[Passage, Event]]]:
    """Events are numbered from 1 within their document."""
    return enumerate(
        ((p, e) for p in document.passages for e in p.labelling(Task.EVENTS).events), 1
    )


def _spelled(value: Value) -> str:
    ends = (one for one in (value.value, value.end) if one is not None)
    return " ~ ".join(format(one, "f") if isinstance(one, Decimal) else one for one in ends)


def value_and_unit(found: Iterable[Value | None]) -> tuple[Cell, Cell]:
    """A range, or several values, are given as text."""
    values = list(dict.fromkeys(filter(None, found)))
    if len(values) == 1 and values[0].end is None:
        return values[0].value, values[0].unit
    return "; ".join(map(_spelled, values)), "; ".join(one.unit for one in values)


def role_words(text: str, event: Event) -> dict[str, str]:
    """By role key. A name that is said twice is listed once."""
    words: dict[str, dict[str, None]] = {}
    for argument in event.arguments:
        words.setdefault(argument.role, {})[argument.span.of(text)] = None
    return {role: "; ".join(own) for role, own in words.items()}


def standing_cells(document: Document, passage: Passage, event: Event) -> list[Cell]:
    stage = stage_of(document.text, passage.span, event)
    return [confidence_of(event, event.confidence), event.status, stage]


def _value_cells(value: Value | None) -> tuple[Cell, Cell, Cell]:
    return (value.value, value.unit, value.end) if value else (None, None, None)


def mention_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    yield header([*MENTION_COLUMNS, *_READINGS, "value_end"], layout, ["ref", "stage", "resolved"])
    for document in documents:
        text, key = document.text, content_id(document.id, document.text)
        parties = Parties(document)
        for number, (passage, event) in numbered_events(document):
            event_type = layout.schema.by_key[event.type]
            origin = origin_cells(document, passage, layout)
            stage = stage_of(text, passage.span, event)
            ref = str(Ref.to(event, key, layout.revision, stage))
            for mention in event.mentions:
                role = event_type.by_key.get(mention.role)
                value, unit, end = _value_cells(
                    value_at(text, mention.span, role.holds, layout.currency) if role else None
                )
                yield [
                    *(document.id, number, event_type.name, role.name if role else TRIGGER),
                    *(mention.span.of(text), *mention.span, value, unit),
                    *(confidence_of(event, mention.confidence), event.status, end, *origin, ref),
                    *(stage, parties.name(mention.span) if role and is_party(role) else None),
                ]


def event_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    roles = list(dict.fromkeys(role.name for one in layout.schema.types for role in one.roles))
    yield header([*EVENT_COLUMNS, *roles], layout, EVENT_STANDING)
    for document in documents:
        for number, (passage, event) in numbered_events(document):
            event_type = layout.schema.by_key[event.type]
            by_key = role_words(document.text, event)
            words = {event_type.by_key[key].name: word for key, word in by_key.items()}
            yield [
                *(document.id, number, event_type.name, event.trigger.of(document.text)),
                *map(words.get, roles),
                *origin_cells(document, passage, layout),
                *standing_cells(document, passage, event),
            ]


def numeral_header(layout: Layout, *after: str) -> list[str]:
    return header([*NUMERAL_COLUMNS, *_READINGS, "metric", "period"], layout, ["value_end", *after])


def numeral_cells(document: Document, layout: Layout) -> Iterator[tuple[Numeral, list[Cell]]]:
    text = document.text
    for passage in document.passages:
        origin = origin_cells(document, passage, layout, Task.NUMERALS)
        for one in passage.labelling(Task.NUMERALS).numerals:
            value, unit, end = _value_cells(
                numeral_value(text, one.span, category=one.category, currency=layout.currency)
            )
            cells: list[Cell] = [
                *(document.id, one.span.of(text), one.span.start, one.category, int(one.claim)),
                *(value, unit, confidence_of(one, one.confidence), one.status),
                *(metric_and_period(text, one.span) if one.claim else (None, None)),
                *(*origin, end),
            ]
            yield one, cells


def numeral_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    yield numeral_header(layout, "ref")
    for document in documents:
        key = content_id(document.id, document.text)
        for one, cells in numeral_cells(document, layout):
            yield [*cells, str(Ref.to(one, key, layout.revision))]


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
