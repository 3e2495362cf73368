"""`xlsx`: a sheet for each event type, one for numerals and one for records."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from core.documents import Document
from core.formats.record_rows import RecordTable
from core.formats.result_tables import (
    EVENT_COLUMNS,
    EVENT_STANDING,
    Cell,
    Layout,
    header,
    numbered_events,
    numeral_cells,
    numeral_header,
    origin_cells,
    role_words,
    standing_cells,
    value_and_unit,
)
from core.formats.sheets import Book, Sheet, as_day, new_book
from core.labels import Event
from core.records.figures import value_at
from core.schema import EventType, ValueKind
from core.storage import drafted


def _event_sheet(book: Book, event_type: EventType, layout: Layout) -> Sheet:
    names = list(EVENT_COLUMNS)
    for role in event_type.roles:
        names.append(role.name)
        if role.holds is not ValueKind.TEXT:
            names += [f"{role.name} value", f"{role.name} unit"]
    return Sheet(book, event_type.name, header(names, layout, EVENT_STANDING))


def _role_cells(text: str, event: Event, layout: Layout) -> Iterator[Cell | date]:
    """Each role's words, value and unit."""
    words = role_words(text, event)
    for role in layout.schema.by_key[event.type].roles:
        yield words.get(role.key)
        if role.holds is ValueKind.TEXT:
            continue
        own = (one for one in event.arguments if one.role == role.key)
        value, unit = value_and_unit(
            value_at(text, one.span, role.holds, layout.currency) for one in own
        )
        yield from (as_day(value), unit)


def write_workbook(documents: Iterable[Document], layout: Layout, path: Path) -> None:
    with drafted(path.with_name("sheets")) as scratch:
        scratch.mkdir()
        with new_book(path, scratch) as book:
            sheets = {one.key: _event_sheet(book, one, layout) for one in layout.schema.types}
            headings = numeral_header(layout)
            numerals = Sheet(book, "numerals", headings)
            values = headings.index("value"), headings.index("value_end")
            records = RecordTable(layout)
            for document in documents:
                records.add(document)
                for number, (passage, event) in numbered_events(document):
                    name = layout.schema.by_key[event.type].name
                    sheets[event.type].add(
                        [
                            *(document.id, number, name, event.trigger.of(document.text)),
                            *_role_cells(document.text, event, layout),
                            *origin_cells(document, passage, layout),
                            *standing_cells(document, passage, event),
                        ]
                    )
                for _, cells in numeral_cells(document, layout):
                    numerals.add([as_day(c) if i in values else c for i, c in enumerate(cells)])
            if layout.records is not None:  # a search's mentions, which are parts of records
                return
            sheet = Sheet(book, "records", records.header)
            dated = [name.endswith(" value") for name in records.header]
            for cells in records.rows():
                sheet.add([as_day(c) if day else c for c, day in zip(cells, dated, strict=True)])
