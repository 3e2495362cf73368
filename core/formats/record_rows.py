"""`records-csv`, and the workbook's sheet of records: a row for each real event."""

from collections.abc import Iterable, Iterator

from core.documents import Document, Passage, content_id
from core.formats.result_tables import Cell, Layout, Rows, header, origin_cells, value_and_unit
from core.labels import Task
from core.records.corrections import Trace, corrected_records
from core.records.reader import Fact
from core.records.record import Record, records_of
from core.records.wording import is_party
from core.schema import Role, ValueKind

RECORD_COLUMNS = ("id", "record_id", "event_type", "stage")
_AFTER = ("filer", "conflicts", "confidence", "status", "corrects", "corrected_by")
_NOT_HERE = "an earlier announcement"


def _columns(role: Role) -> list[str]:
    kinds = ["name"] * is_party(role) + ["value", "unit"] * (role.holds is not ValueKind.TEXT)
    return [role.name, *(f"{role.name} {kind}" for kind in kinds)]


def _words(text: str, facts: Iterable[Fact]) -> str:
    return "; ".join(one.words(text) for one in facts if one.span)


class RecordTable:
    """Rows are held until the last document, which may correct the first."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._documents = layout, 0
        roles = (role for one in layout.schema.types for role in one.roles)
        self._roles = list(dict.fromkeys(name for role in roles for name in _columns(role)))
        self.header = header([*RECORD_COLUMNS, *self._roles], layout, _AFTER, words="evidence")
        self._rows: list[tuple[list[Cell], bool, bool]] = []
        self._traces: list[Trace[int]] = []

    def _cells(self, document: Document, number: int, record: Record) -> list[Cell]:
        text, event_type = document.text, self._layout.schema.by_key[record.type]
        by_column: dict[str, Cell] = {}
        for key, facts in record.roles.items():
            role = event_type.by_key[key]
            names = ["; ".join(one.name for one in facts if one.name)] * is_party(role)
            read = names or value_and_unit(one.value for one in facts)
            by_column |= zip(_columns(role), (_words(text, facts), *read), strict=False)
        passages = [document.passage_at(one.trigger.start) for one in record.events]
        authors = dict.fromkeys(one.decided_by.get(Task.EVENTS) for one in passages)
        first = Passage(record.evidence[0], page=document.passage_at(record.evidence[0].start).page)
        first.decided_by[Task.EVENTS] = "; ".join(filter(None, authors))
        conflicts = (
            f"{event_type.by_key[key].name}: {words}"
            for key, words in record.disputed(text).items()
        )
        return [
            *(document.id, f"{document.id}-{number}", event_type.name, record.stage),
            *map(by_column.get, self._roles),
            "\n".join(one.of(text) for one in record.evidence),
            *origin_cells(document, first, self._layout)[1:],
            *(record.filer, "\n".join(conflicts), record.confidence, record.status),
        ]

    def add(self, document: Document) -> None:
        layout = self._layout
        self._documents += 1
        wanted = layout.records
        found = records_of(document, layout.schema, layout.currency) if wanted != set() else []
        for number, record in enumerate(found, 1):
            if wanted is None or (content_id(document.id, document.text), number) in wanted:
                if record.filer:
                    where = len(self._rows), self._documents, document.date, record.filer
                    self._traces.append(Trace(*where, record.type, record.names, record.corrects))
                cells = self._cells(document, number, record)
                self._rows.append((cells, record.corrects, record.corrected))

    def rows(self) -> Iterator[list[Cell]]:
        ids = dict[int | None, Cell](enumerate(cells[1] for cells, _, _ in self._rows))
        earlier = corrected_records(self._traces)
        later = {old: new for new, old in earlier.items()}
        for place, (cells, corrects, corrected) in enumerate(self._rows):
            old = ids.get(earlier.get(place), _NOT_HERE if corrects else None)
            yield [*cells, old, ids.get(later.get(place, place if corrected else None))]


def record_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    table = RecordTable(layout)
    yield table.header
    for document in documents:
        table.add(document)
    yield from table.rows()
