"""The rows of CSV, TSV and Excel files, and the row that heads them."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from core.folding import fold
from core.formats.columns import known_headers, text_columns
from core.formats.excel import sheets
from core.formats.limits import check_rows
from core.formats.source import Reading, Source
from core.messages import FinSieveError, Message

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
TABLES = (".csv", ".tsv", *WORKBOOKS)
_HEADER_WITHIN = 20  # rows; those above it are titles

Row = tuple[int, list[str]]

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Iterator[tuple[Message | str, dict[str, Any]]]  # each with its place in the file
    statement: Iterable[list[str]] | None = None  # every row, of a sheet of figures by period


def table_rows(source: Source, encoding: str | None = None) -> Iterator[Row]:
    """The numbered rows, blank ones aside, of a delimited file or a workbook's first sheet."""
    return next((rows for _, rows in _grids(source, encoding)), iter(()))


def tables(source: Source, reading: Reading) -> Iterator[Table]:
    """One for a delimited file, and one for each sheet of a workbook."""
    for place, rows in _grids(source, reading.encoding):
        if top := list(itertools.islice(rows, _HEADER_WITHIN)):
            at = max(range(len(top)), key=lambda at: _header_merit(top[at][1], reading))
            header = _named(top[at][1])
            if not (text_columns(header, reading) or reading.text_columns) and _has_figures(top):
                yield Table([], iter(()), (cells for _, cells in itertools.chain(top, rows)))
                continue
            yield Table(header, _records(top[at][1], itertools.chain(top[at + 1 :], rows), place))


def _has_figures(top: list[Row]) -> bool:
    """Whether a sheet has periods along one edge and a known metric along the other."""
    from core.forecasts.reading import period_tables  # most tables never need it

    text = "\n".join("\t".join(" ".join(cell.split()) for cell in cells) for _, cells in top)
    rows = (row for table in period_tables(fold(text)) for row in table.rows)
    return any(row.label and row.label.metric for row in rows)


def _header_merit(cells: list[str], reading: Reading) -> tuple[bool, int, bool, int]:
    short = [cell for cell in cells if cell.strip() and len(cell) < 100]
    wordy = any("。" in cell or "，" in cell for cell in cells)
    return bool(text_columns(short, reading)), known_headers(short), not wordy, len(short)


def _named(cells: Sequence[str]) -> list[str]:
    """A name of its own for every column, so that none is lost."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _records(
    cells_above: list[str], rows: Iterable[Row], place: Callable[[int], Message]
) -> Iterator[tuple[Message, dict[str, str]]]:
    header = _named(cells_above)
    nameless = {name for name, cell in zip(header, cells_above, strict=False) if not cell.strip()}
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise FinSieveError(
                "This row has {cells} cells under {columns} headers. Quote text that has a comma.",
                cells=len(cells),
                columns=len(header),
            ).at(place(number))
        if cells != cells_above:  # downloads that were joined repeat their header
            pairs = zip(header, itertools.chain(cells, itertools.repeat("")), strict=False)
            yield (
                place(number),
                {name: cell for name, cell in pairs if cell or name not in nameless},
            )


def _grids(
    source: Source, encoding: str | None
) -> Iterator[tuple[Callable[[int], Message], Iterator[Row]]]:
    if source.suffix not in WORKBOOKS:
        text = source.decoded(encoding).rstrip("\x1a")
        yield source.line, _delimited(source, text, _delimiter(text))
        return
    for name, rows in sheets(source):
        check_rows(source.name, len(rows))
        filled = (row for row in enumerate(rows, 1) if any(map(str.strip, row[1])))
        yield Source(f"{source.name} [{name}]", b"").row, filled


def _delimiter(text: str) -> str:
    """The one that gives most rows the width of a row that could be a header."""
    if said := re.match(r"sep=([,;\t|])", text):
        return said[1]

    def merit(delimiter: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=delimiter)
        rows = list(itertools.islice((row for row in reader if any(row)), 5 * _HEADER_WITHIN))
        widths = Counter(map(len, rows))
        headers = [row for row in rows[:_HEADER_WITHIN] if max(map(len, row)) < 100]
        return max(
            ((known_headers(row), widths[len(row)] * (len(row) > 1)) for row in headers),
            default=(0, 0),
        )

    return max(",\t;|", key=merit)


def _delimited(source: Source, text: str, delimiter: str) -> Iterator[Row]:
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))
    padded = bool(re.match(rf"[^\r\n]*{re.escape(delimiter)} ", text[:1000]))
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=padded)
    line = 1
    try:
        for count, cells in enumerate(reader):
            check_rows(source.name, count)
            if any(map(str.strip, cells)) and not (line == 1 and cells[0].startswith("sep=")):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        fault = FinSieveError(
            "A quotation mark is misplaced or never closed ({reason}).", reason=str(error)
        )
        raise fault.at(source.line(line)) from None
