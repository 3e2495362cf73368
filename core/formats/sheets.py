"""Typed rows into an Excel workbook, a row at a time, losing nothing to Excel's limits."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from core.formats.result_tables import Cell

MOST_ROWS = 1_048_576
_MOST_UNITS = 32_767  # of UTF-16, in a cell
_PART = 16_000  # code points, which fit a cell even if each takes two units
_MOST_DIGITS = 15  # Excel rounds longer numbers
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\\x00-\x1f]|^'|'$")
_WIDTHS = {"sentence": 70, "text": 100, "source": 20, "id": 19, "event_id": 10, "page": 7}


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class Book:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self.heading = workbook.add_format({"bold": True, "bg_color": "#EEF1F5", "bottom": 1})
        self.text = workbook.add_format({"num_format": "@"})
        self.day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self.large = workbook.add_format({"num_format": "#,##0"})
        self.sheets: list[Sheet] = []
        self._long: Sheet | None = None
        self._long_texts = 0

    def free_name(self, wanted: str) -> str:
        """Sheet names are short, unique whatever their case, and lack some characters."""
        taken = {"history", *(sheet.name.lower() for sheet in self.workbook.worksheets())}
        while _units(wanted) > 25:
            wanted = wanted[:-1]
        name = base = _NOT_IN_NAMES.sub("_", wanted) or "_"
        number = 1
        while name.lower() in taken:
            number += 1
            name = f"{base} ({number})"
        return name

    def shortened(self, text: str) -> str:
        """The start of a text that no cell holds, and where the whole of it is."""
        self._long = self._long or Sheet(self, "Long text", ["text_id", "part", "text"])
        self._long_texts += 1
        for part, start in enumerate(range(0, len(text), _PART), 1):
            self._long.add([self._long_texts, part, text[start : start + _PART]])
        return f"{text[:200]}… [whole in sheet “{self._long.name}”, text_id {self._long_texts}]"


class Sheet:
    """A table under a frozen header. Past Excel's last row, it goes on in a new sheet."""

    def __init__(self, book: Book, name: str, headings: Sequence[str]) -> None:
        self._book, self._wanted, self._headings = book, name, headings
        book.sheets.append(self)
        self._begin()
        self.name: str = self._sheet.name

    def _begin(self) -> None:
        self._sheet = self._book.workbook.add_worksheet(self._book.free_name(self._wanted))
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        for column, heading in enumerate(self._headings):
            self._sheet.set_column(column, column, _WIDTHS.get(heading, max(16, len(heading) + 4)))
            self._write_text(column, heading, self._book.heading)

    def finish(self) -> bool:
        """Whether the sheet holds anything."""
        self._sheet.autofilter(0, 0, self._row, len(self._headings) - 1)
        return self._row > 0

    def activate(self) -> None:
        self._sheet.activate()

    def add(self, cells: Sequence[Cell | date]) -> None:
        if self._row + 1 == MOST_ROWS:
            self.finish()
            self._begin()
        self._row += 1
        book = self._book
        for column, cell in enumerate(cells):
            if cell is None or cell == "":
                continue
            if isinstance(cell, str):
                self._write_text(column, str(cell), book.text)
            elif isinstance(cell, date):
                self._sheet.write_datetime(self._row, column, cell, book.day)
            elif _is_exact(cell):
                large = isinstance(cell, Decimal) and abs(cell) >= 10_000 and not cell % 1
                self._sheet.write_number(
                    self._row, column, float(cell), book.large if large else None
                )
            else:
                self._write_text(column, format(Decimal(cell), "f"), book.text)

    def _write_text(self, column: int, text: str, style: Any) -> None:
        if len(text) > _PART and _units(text) > _MOST_UNITS:
            text = self._book.shortened(text)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:], style)
        else:
            self._sheet.write_string(self._row, column, text, style)


def _is_exact(number: int | float | Decimal) -> bool:
    if isinstance(number, float):
        return math.isfinite(number)
    return len(str(number)) <= _MOST_DIGITS or (
        -(10**21) < number < 10**21
        and Decimal(format(float(number), f".{_MOST_DIGITS}g")) == number
    )


def as_day(value: Cell) -> Cell | date:
    """A whole date as a date. A year, a month or a quarter stays text."""
    if isinstance(value, str) and len(value) == 10 and value >= "1900-03":
        with suppress(ValueError):
            return date.fromisoformat(value)
    return value


@contextmanager
def new_book(path: Path, scratch: Path) -> Iterator[Book]:
    """Rows wait in files under `scratch`, not in memory."""
    options = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True}
    book = Book(xlsxwriter.Workbook(path, options))
    yield book
    filled = [sheet for sheet in book.sheets if sheet.finish()]
    if filled:
        filled[0].activate()
    try:
        book.workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None
