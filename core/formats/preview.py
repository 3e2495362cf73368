"""What importing a file would store, for a user to look at first."""

from dataclasses import dataclass, field

from core.formats.columns import Columns, text_columns
from core.formats.reading import read_documents, tables_in
from core.formats.source import Reading, Source
from core.labels import Task

_SHOWN = 200  # passages


@dataclass(frozen=True)
class Shown:
    text: str
    page: int | None
    tabular: bool
    company: str | None
    date: str | None
    labels: int


@dataclass
class Preview:
    documents: int
    passages: int
    labels: int
    first: list[Shown] = field(default_factory=list)


def columns_found(source: Source, reading: Reading) -> Columns | None:
    """The columns that would be used. None for a file that is not a table."""
    headers = [table.header for table in tables_in(source, reading)]
    header = max(headers, key=lambda one: bool(text_columns(one, reading)), default=None)
    return Columns.chosen(header, reading) if header else None


def preview(source: Source, reading: Reading) -> Preview:
    documents = read_documents(source, reading)
    seen = Preview(len(documents), 0, 0)
    for document in documents:
        for one in document.passages:
            labels = sum(len(one.labelling(task).labels) for task in Task) if one.labellings else 0
            seen.passages += 1
            seen.labels += labels
            if len(seen.first) < _SHOWN:
                text = one.span.of(document.text)
                seen.first.append(
                    Shown(text, one.page, one.tabular, document.company, document.date, labels)
                )
    return seen
