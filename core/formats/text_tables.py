"""Tables of text: CSV and TSV, with a document in each row."""

import csv
import io
import itertools
from collections.abc import Iterator, Sequence

from core.documents import Document, prose_document
from core.folding import fold
from core.formats.source import Reading, Source
from core.messages import FinSieveError

# In order of preference. Headers are folded first, so one spelling serves both scripts.
_TEXT_HEADERS = ("content", "text", "正文", "内容", "文本", "说明", "body", "sentence", "句子")
_ID_HEADERS = ("id", "编号")
_HEADER_WITHIN = 20  # rows; those above it are titles

Row = tuple[int, list[str]]

csv.field_size_limit(2**31 - 1)


def _rows(source: Source, delimiter: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(source.text, newline=""), delimiter=delimiter, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        fault = FinSieveError(
            "A quotation mark is misplaced or never closed ({reason}).", reason=str(error)
        )
        raise fault.at(source.line(line)) from None


def _find(names: Sequence[str], header: Sequence[str]) -> list[int]:
    folded = [fold(cell).strip() for cell in header]
    return [folded.index(fold(name).strip()) for name in names if fold(name).strip() in folded]


def read_csv(source: Source, reading: Reading) -> list[Document]:
    wanted = reading.text_columns
    tops = [
        (delimiter, line, cells)
        for delimiter in ",\t;"
        for line, cells in itertools.islice(_rows(source, delimiter, strict=False), _HEADER_WITHIN)
    ]
    for delimiter, line, header in sorted(tops, key=lambda top: (top[1], -len(top[2]))):
        text_columns = _find(wanted, header) if wanted else _find(_TEXT_HEADERS, header)[:1]
        if len(text_columns) == max(len(wanted), 1):
            rows = (row for row in _rows(source, delimiter, strict=True) if row[0] > line)
            return list(_documents(source, header, rows, text_columns))
    widest = max((cells for *_, cells in tops), key=len, default=[])
    raise FinSieveError(
        "{file}: no text column was found among {columns}. Name one (--text-column).",
        file=source.name,
        columns=", ".join(cell[:20] for cell in widest),
    )


def _documents(
    source: Source, header: list[str], rows: Iterator[Row], text_columns: list[int]
) -> Iterator[Document]:
    id_columns = _find(_ID_HEADERS, header)[:1]
    others = {
        index: name.strip()
        for index, name in enumerate(header)
        if name.strip() and index not in (*text_columns, *id_columns)
    }
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise FinSieveError(
                "This row has {cells} cells under {columns} headers. Quote text that has a comma.",
                cells=len(cells),
                columns=len(header),
            ).at(source.line(line))
        cells += [""] * (len(header) - len(cells))
        yield prose_document(
            "\n".join(cells[index] for index in text_columns),
            source=source.name,
            record_id="".join(cells[index] for index in id_columns),
            columns={name: cells[index] for index, name in others.items()},
        )
