"""Cut the lines of a text into a table's cells, however they are spaced."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from core.forecasts.periods import Column, column_named
from core.spans import Span

_CELL = re.compile(
    # A heading that has a space in it, or none between it and its neighbours.
    r"(?:[fc]y ?)?(?:20)?\d\d ?(?:年度?|财年)?"
    r"(?: ?\([aef]\)|\((?:预[测估]?|估|实际?)\)| [aef])(?![a-z])"
    r"|fy \d+[aef]?|20\d\d ?年度?[aef]?(?=20\d\d|\s|$)|20\d\d q[1-4][aef]?(?=\s|$)"
    r"|(?P<number>\(?[-+]?[$¥]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?: ?%|[x倍])?\)?%?)"
    r"(?=[\s|]|$|(?![年月日个季财])[\u4e00-\u9fff])"
    r"|(?P<blank>(?:[-/]+|n[./]?[am]\.?|扭亏(?:为盈)?|[亏盈]?转[盈亏正负]|[减续]亏|不适用|#\S+)(?=[\s|]|$)|(?<=\t)(?=\t))"
    r"|[^\s|]*?[\u4e00-\u9fff)](?=-?\d[\d,.]*[%aef]?(?:\s|$))(?<!\d[年月])|[^\s|]+"
)
_CHANGE = re.compile(
    r"(?:yoy|qoq|y/y|q/q|[同环]比|[年季]增率?|增[减速幅]|变[动化]|差异|cagr|备注)\S{0,6}|\(?%\)?"
)

_LONGEST_LABEL = 24


class Cell(NamedTuple):
    span: Span
    word: str  # folded
    number: Decimal | None = None
    blank: bool = False

    @property
    def is_value(self) -> bool:
        return self.blank or self.number is not None

    @property
    def column(self) -> Column | None:
        if (
            self.blank
            or len(self.word) > 16
            or (self.number is not None and not self.word.isdecimal())
        ):
            return None
        return column_named(self.word) if any(map(str.isdecimal, self.word)) else None


class Run(NamedTuple):
    """A row's label and its figures, or a table's corner and its headings.

    Tables that stand side by side put several on one line.
    """

    words: list[Cell]
    cells: list[Cell]
    heads: bool = False


def cells_of(folded: str, line: Span) -> list[Cell]:
    cells = []
    for found in _CELL.finditer(folded, *line):
        number = None
        if word := found["number"]:
            number = Decimal(re.sub(r"[^-\d.]", "", word))
            # Accounts write a loss in brackets.
            number = -abs(number) if word.startswith("(") else number
        cells.append(Cell(Span(*found.span()), found[0], number, found["blank"] is not None))
    return cells


def _headings_end(cells: list[Cell], start: int) -> int:
    """Where the headings that begin here end. They are not headings if that is here."""
    end = start
    while end < len(cells) and (
        cells[end].column or (end > start and _CHANGE.fullmatch(cells[end].word))
    ):
        end += 1
    periods = [cell for cell in cells[start:end] if cell.column]
    if len({cell.word for cell in periods}) < 2:
        return start
    years = [cell.number for cell in periods if cell.number is not None]
    if len(years) == len(periods):  # Figures may look like years, but do not count up like them.
        distinct = sorted(set(years))
        followed = end < len(cells) and cells[end].number is not None
        if followed or distinct[-1] - distinct[0] != len(distinct) - 1:
            return start
    return end


def _with_short_years(cells: list[Cell]) -> list[Cell]:
    """Beside 25F, 24 is a year."""
    numbers = [one for one in cells if one.number is not None]
    if not all(re.fullmatch(r"[12]\d", one.word) for one in numbers) or not any(
        re.fullmatch(r"\d\d[aef]", one.word) for one in cells
    ):
        return cells
    return [Cell(one.span, f"20{one.word}") if one in numbers else one for one in cells]


def runs_of(cells: list[Cell]) -> Iterator[Run]:
    """Words that end the line come as a run with no cells."""
    words: list[Cell] = []
    cells, at = _with_short_years(cells), 0
    while at < len(cells):
        end = _headings_end(cells, at)
        heads = end > at
        while not heads and end < len(cells) and cells[end].is_value:
            end += 1
        if end == at:
            words.append(cells[at])
        elif heads or any(cell.word for cell in cells[at:end]):
            yield Run(words, cells[at:end], heads)
            words = []
        at = max(end, at + 1)
    if words:
        yield Run(words, [])


def lines_of(folded: str) -> Iterator[Span]:
    """A table that was copied from a page may come a cell to a line; each row is then one."""
    row: Span | None = None
    for found in re.finditer(r"^[^\S\r\n]*+\S[^\r\n]*", folded, re.MULTILINE):
        line = Span(*found.span())
        short = line.end - line.start < _LONGEST_LABEL
        cells = cells_of(folded, line) if short else []
        figures = sum(bool(one.is_value or one.column) for one in cells)
        if row and figures == len(cells) == 1:
            row = Span(row.start, line.end)
            continue
        if row:
            yield row
        row = line if short and (len(cells) == 1 or not figures) else None
        if not row:
            yield line
    if row:
        yield row
