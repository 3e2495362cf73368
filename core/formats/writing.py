"""The export formats, and writing one to a file."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from core.documents import Document
from core.formats.brat import write_brat
from core.formats.ccks import ccks_lines
from core.formats.doccano import doccano_lines
from core.formats.finnum import finnum_lines
from core.formats.forecast_rows import forecast_rows
from core.formats.record_rows import record_rows
from core.formats.result_tables import (
    Cell,
    Layout,
    Rows,
    event_rows,
    mention_rows,
    numeral_rows,
    submission_rows,
)
from core.labels import Task
from core.messages import FinSieveError, Message
from core.storage import write_faults_named, written_whole

Writer = Callable[[Iterable[Document], Layout, Path], None]

_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[=+\-@＝＋－＠]|[\t\r])")


def _csv_cell(cell: Cell) -> Cell:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str):
        return cell if cell[:1].isalnum() or not _FORMULA.match(cell) else "'" + cell
    return format(cell, "f") if isinstance(cell, Decimal) else cell


def unescaped(cell: str) -> str:
    """A cell of ours that has come back, without the apostrophe that guarded it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _as_csv(rows: Callable[[Iterable[Document], Layout], Rows]) -> Writer:
    def write(documents: Iterable[Document], layout: Layout, path: Path) -> None:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(map(_csv_cell, row) for row in rows(documents, layout))

    return write


def _as_lines(lines: Callable[[Iterable[Document], Layout], Iterator[str]]) -> Writer:
    def write(documents: Iterable[Document], layout: Layout, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines(documents, layout))

    return write


def _as_workbook(documents: Iterable[Document], layout: Layout, path: Path) -> None:
    from core.formats.workbook import write_workbook  # the other formats need not load XlsxWriter

    write_workbook(documents, layout, path)


@dataclass(frozen=True)
class Format:
    suffix: str
    tasks: tuple[Task, ...]  # empty if the layout's task decides
    description: Message
    write: Writer
    competition: bool = False  # it can be a submission
    lists_documents: bool = False  # with or without labels
    note: Message | None = None  # of a format that needs no model, and so has no suggestions

    def tasks_for(self, layout: Layout) -> tuple[Task, ...]:
        return self.tasks or (layout.task,)


FORMATS = {
    "events-table": Format(
        ".csv", (Task.EVENTS,), Message("A row per event, a column per role"), _as_csv(event_rows)
    ),
    "records-csv": Format(
        ".csv",
        (Task.EVENTS,),
        Message("A row per real event, with its stage, values and evidence"),
        _as_csv(record_rows),
    ),
    "xlsx": Format(
        ".xlsx",
        (Task.EVENTS, Task.NUMERALS),
        Message("An Excel workbook: a sheet per event type, one for numerals and one for records"),
        _as_workbook,
    ),
    "events-csv": Format(
        ".csv",
        (Task.EVENTS,),
        Message("A row per trigger or argument, with values. Edit it and import it again"),
        _as_csv(mention_rows),
    ),
    "numerals-csv": Format(
        ".csv",
        (Task.NUMERALS,),
        Message("A row per numeral, with value, metric and period. Edit it and import it again"),
        _as_csv(numeral_rows),
    ),
    "forecasts-csv": Format(
        ".csv",
        (Task.NUMERALS,),
        Message("A row per stated figure: forecasts, guidance, consensus and actuals"),
        _as_csv(forecast_rows),
        note=Message(
            "Figures are read by rule. Every one that is not dismissed is written, and its status"
            " says whether anyone has checked it."
        ),
    ),
    "submission-csv": Format(
        ".csv",
        (),
        Message("A competition entry: a row per input record"),
        _as_csv(submission_rows),
        competition=True,
        lists_documents=True,
    ),
    "ccks": Format(
        ".jsonl",
        (Task.EVENTS,),
        Message("CCKS-2020 JSON lines, which can be imported again"),
        _as_lines(
            lambda docs, layout: ccks_lines(docs, layout.schema, submission=layout.submission)
        ),
        competition=True,
        lists_documents=True,
    ),
    "finnum": Format(
        ".json",
        (Task.NUMERALS,),
        Message("FinNum-3 JSON, which can be imported again"),
        _as_lines(lambda docs, layout: finnum_lines(docs, submission=layout.submission)),
        competition=True,
    ),
    "doccano": Format(
        ".jsonl",
        (Task.EVENTS,),
        Message("For doccano: JSON lines with entities and relations"),
        _as_lines(lambda docs, layout: doccano_lines(docs, layout.schema)),
        lists_documents=True,
    ),
    "brat": Format(
        ".zip",
        (Task.EVENTS,),
        Message("For brat: a zip of text and standoff files"),
        lambda docs, layout, path: write_brat(docs, layout.schema, path),
        lists_documents=True,
    ),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise FinSieveError(
            "There is no format “{name}”. Use one of {known}.", name=name, known=", ".join(FORMATS)
        )
    return FORMATS[name]


def write_file(chosen: Format, documents: Iterable[Document], layout: Layout, path: Path) -> None:
    with write_faults_named(path), written_whole(path) as draft:
        chosen.write(documents, layout, draft)
