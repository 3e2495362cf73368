"""`xlsx`: a sheet for each event type, and one for numerals."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path

from core.documents import Document
from core.formats.result_tables import (
    EVENT_COLUMNS,
    Cell,
    Layout,
    confidence_of,
    header,
    numbered_events,
    numeral_cells,
    numeral_header,
    origin_cells,
    role_value,
    role_words,
)
from core.formats.sheets import Book, Sheet, as_day, new_book
from core.labels import Event
from core.numerals.values import Value
from core.schema import EventType, ValueKind
from core.storage import drafted


def _event_sheet(book: Book, event_type: EventType, layout: Layout) -> Sheet:
    names = list(EVENT_COLUMNS)
    for role in event_type.roles:
        names.append(role.name)
        if role.holds is not ValueKind.TEXT:
            names += [f"{role.name} value", f"{role.name} unit"]
    return Sheet(book, event_type.name, header(names, layout, ["confidence", "status"]))


def _spelled(value: Value) -> str:
    ends = (one for one in (value.value, value.end) if one is not None)
    return " ~ ".join(format(one, "f") if isinstance(one, Decimal) else one for one in ends)


def _role_cells(text: str, event: Event, layout: Layout) -> Iterator[Cell | date]:
    """Each role's words, value and unit. A range, or several values, are given as text."""
    words = role_words(text, event)
    for role in layout.schema.by_key[event.type].roles:
        yield words.get(role.key)
        if role.holds is ValueKind.TEXT:
            continue
        own = (one for one in event.arguments if one.role == role.key)
        found = (role_value(text, one, role, layout.currency) for one in own)
        values = list(dict.fromkeys(filter(None, found)))
        if len(values) == 1 and values[0].end is None:
            yield from (as_day(values[0].value), values[0].unit)
        else:
            yield from ("; ".join(map(_spelled, values)), "; ".join(one.unit for one in values))


def write_workbook(documents: Iterable[Document], layout: Layout, path: Path) -> None:
    with drafted(path.with_name("sheets")) as scratch:
        scratch.mkdir()
        with new_book(path, scratch) as book:
            sheets = {one.key: _event_sheet(book, one, layout) for one in layout.schema.types}
            headings = numeral_header(layout)
            numerals = Sheet(book, "numerals", headings)
            values = headings.index("value"), headings.index("value_end")
            for document in documents:
                for number, (passage, event) in numbered_events(document):
                    name = layout.schema.by_key[event.type].name
                    sheets[event.type].add(
                        [
                            *(document.id, number, name, event.trigger.of(document.text)),
                            *_role_cells(document.text, event, layout),
                            *origin_cells(document, passage, layout),
                            *(confidence_of(event, event.confidence), event.status),
                        ]
                    )
                for _, cells in numeral_cells(document, layout):
                    numerals.add([as_day(c) if i in values else c for i, c in enumerate(cells)])
