"""A document for each row of a table."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from core.documents import Document, content_id
from core.formats.columns import Columns, is_title, is_unclear_date, iso_date, listing, text_columns
from core.formats.prose import Line, assembled, plain_lines, prose_document, row_lines
from core.formats.source import Reading
from core.formats.text_tables import Table
from core.messages import FinSieveError

_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep Excel from dropping zeros


def table_documents(tables: Iterable[Table], source: str, reading: Reading) -> list[Document]:
    """Tables with no text column, such as a workbook's notes, are passed over.

    A sheet of figures by period is one document.
    """
    documents: list[Document] = []
    passed_over: list[list[str]] = []
    for table in tables:
        if table.statement:
            lines = (line for cells in table.statement for line in row_lines(cells))
            documents.append(prose_document(lines, source))
        elif text_columns(table.header, reading):
            documents += _documents(table, source, reading)
        else:
            passed_over.append(table.header)
    if passed_over and not documents:
        raise FinSieveError(
            "{file}: no text column was found among {columns}. Name one (--text-column).",
            file=source,
            columns=listing(max(passed_over, key=len)),
        )
    return documents


def _documents(table: Table, source: str, reading: Reading) -> Iterator[Document]:
    try:
        columns = Columns.chosen(table.header, reading)
    except FinSieveError as error:
        raise error.at(source) from None
    identifying = columns.identifying()
    text_of: dict[str, str] = {}
    for place, row in table.rows:
        record_id, company, day = (
            _key_cell(row.get(name)) if name else ""
            for name in (columns.id, columns.company, columns.date)
        )
        lines = [line for name in columns.text for line in _lines(name, _cell(row.get(name)))]
        text, passages = assembled(lines, verbatim=bool(record_id))
        if not (record_id or passages):
            continue
        date = iso_date(day)
        if day and not date and (reading.date_column or is_unclear_date(day)):
            raise FinSieveError(
                "“{value}” is not a clear date. Write the year first, as in 2026-03-12, or use no"
                " date column (--date-column none).",
                value=day[:40],
            ).at(place)
        if record_id and text_of.setdefault(record_id, text) != text:
            raise FinSieveError(
                "The id column “{column}” repeats “{id}” with other text. Choose another column,"
                " or none (--id-column none).",
                column=columns.id,
                id=record_id,
            ).at(place)
        if not record_id:
            # A spreadsheet drops a code's zeros, and may trim the text.
            marks = (_key_cell(row.get(name)).lstrip("0") for name in identifying)
            text = text.rstrip()
            record_id = content_id(text, date or day, *("".join(m.split()) for m in marks if m))
        others = {k: v for k, v in row.items() if k != columns.id and k not in columns.text}
        yield Document(record_id, text, source, passages, others, [], company or None, date)


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(one, str) for one in value):
        return "\n".join(value)  # paragraphs
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _key_cell(value: Any) -> str:
    cell = _cell(value).strip()
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell


def _lines(name: str, cell: str) -> list[Line]:
    lines = plain_lines(cell) if cell else []
    if is_title(name):  # a title is one line, however it was typed
        for at, line in enumerate(lines):
            line.tabular, line.wrapped = False, at + 1 < len(lines)
    return lines
