"""Find the tables that are headed by periods, and the rows of each."""

import re
from dataclasses import dataclass, field, replace

from core.forecasts.cells import Cell, Run, cells_of, runs_of
from core.forecasts.figures import Kind
from core.forecasts.periods import Column, with_quarters
from core.forecasts.row_labels import RowLabel, kind_named, read_label, unit_in
from core.numerals.label_units import LabelUnit
from core.spans import Span

_TITLE_LINES = 3
_LONGEST_GAP = 6  # lines with no figures, after which a table has ended
HAS_PERIOD = re.compile(r"20\d\d|\d\d[aef]|[qh]\d\d|\d\d[qh]|fy ?\d|\d ?年|\d\d\([aef]")
_ENDS_A_TABLE = re.compile(r"\s*(?:(?:资料|数据)?来源|source|[图表]{1,2}\s?\d)")
_CHANGE = re.compile(r"变[动化]|差[异距]|幅度|[增调]幅|增减|调整比|change|chg|diff|%")
# The notes of the table before, and the fields and earlier reports of a sidebar.
_NO_TITLE = re.compile(r"^\s*(?:(?:资料|数据)?来源|[备附]?注|\*)|[《》]|点评|\s[-\d.,/]+%?$")
_THE_BROKER = re.compile(r"^(?!市场|彭博|一致|公司|[原前旧])\w*(?:证券|投顾|国际)\w*|^预[测估]值?$")


@dataclass
class Row:
    label: RowLabel | None
    words: str
    cells: list[Cell]
    line: Span
    section: str  # the last line of words above it, such as 成长能力
    unit: LabelUnit | None  # the table's, at this row


@dataclass
class Table:
    heading: Span
    title: str  # with its corner
    columns: list[Column]
    unit: LabelUnit | None
    rows: list[Row] = field(default_factory=list)
    section: str = ""


def _joined(cells: list[Cell]) -> str:
    return " ".join(cell.word for cell in cells)


def _is_prose(line: str) -> bool:
    return "。" in line or bool(
        re.search(r"[\u4e00-\u9fff],.{12}", line) and len(line) > 40 and "\t" not in line
    )


def _versions(words: list[Cell]) -> list[Kind | None] | None:
    """Of a line such as 调整前 调整后 变动, in which a change has no kind."""
    named = [_THE_BROKER.sub("我们", one.word) for one in words if one.word != "(%)"]
    while named and not kind_named(named[0]):
        named.pop(0)
    kinds = [kind_named(word) for word in named]
    known = all(kind or _CHANGE.search(word) for kind, word in zip(kinds, named, strict=True))
    return kinds if known and len(kinds) > 1 else None


def _version(column: Column, kind: Kind | None) -> Column:
    return Column(column.period, kind) if kind else Column("")


def _grouped(columns: list[Column], above: list[Cell]) -> list[Column]:
    """Periods that come round again are told apart by the line above, or not at all."""
    periods = [one.period for one in columns if one.period]
    size = len(set(periods))
    if size == len(periods):
        return columns
    kinds = _versions(above) or []
    if periods != periods[:size] * len(kinds) or len(periods) != len(columns):
        return []
    return [_version(column, kinds[at // size]) for at, column in enumerate(columns)]


class _Finder:
    def __init__(self, folded: str) -> None:
        self.folded = folded
        self.found: list[Table] = []
        self.open: list[Table] = []  # from left to right
        self.above: list[Span] = []  # the lines since the last row or sentence
        self.unit: LabelUnit | None = None  # that a page of statements gives once

    def read(self, line: Span) -> None:
        words = line.of(self.folded)
        if _is_prose(words):
            self.open, self.above, self.unit = [], [], None
            return
        wanted = self.open or HAS_PERIOD.search(words)
        runs = list(runs_of(cells_of(self.folded, line))) if wanted else []
        filled = [run for run in runs if run.cells]
        heads = [run for run in runs if run.heads]
        if heads and (heads == filled or not self.open):
            self.open = [self._table(run, line) for run in heads]
        elif self.open and any(len(run.cells) > 1 for run in filled):
            self._rows(filled, line)
            if not runs[-1].cells:
                self.open[-1].section = _joined(runs[-1].words)
        else:
            self._words(runs[0].words if len(runs) == 1 else [], line)
            return
        self.above = []

    def _words(self, words: list[Cell], line: Span) -> None:
        self.above.append(line)
        table = self.open[0] if len(self.open) == 1 and not self.open[0].rows else None
        kinds = _versions(words) if table else None
        if table and kinds and table.columns and not len(kinds) % len(table.columns):
            each = len(kinds) // len(table.columns)
            table.columns = [
                _version(table.columns[at // each], one) for at, one in enumerate(kinds)
            ]
            table.heading = Span(table.heading.start, line.end)
        elif (
            len(words) > 2 + len(self.open)
            or len(self.above) > _LONGEST_GAP
            or _ENDS_A_TABLE.match(self.folded, *line)
        ):
            self.open = []
        for one in self.open[-1:]:
            one.section = _joined(words)
            said = unit_in(one.section)
            if said and said.power:  # the second line of a corner, or a section with its own scale
                one.unit = said

    def _table(self, run: Run, line: Span) -> Table:
        above = [one.of(self.folded) for one in self.above[-_TITLE_LINES:]]
        while any(map(_NO_TITLE.search, above)):
            above.pop(0)
        corner = _joined(run.words)
        stated = (unit_in(words) for words in (corner, *reversed(above)))
        unit = next(filter(None, stated), self.unit)
        if unit and unit.power:
            self.unit = unit
        columns = with_quarters([cell.column or Column("") for cell in run.cells])
        last = cells_of(self.folded, self.above[-1]) if self.above else []
        grouped = _grouped(columns, last)
        heading = Span(self.above[-1].start, line.end) if grouped and grouped != columns else line
        self.found.append(Table(heading, " ".join([*above, corner]), grouped, unit, [], corner))
        return self.found[-1]

    def _rows(self, runs: list[Run], line: Span) -> None:
        while len(self.open) < len(runs):  # a neighbour whose own headings were further up
            self.open.append(replace(self.open[-1], rows=[]))
            self.found.append(self.open[-1])
        # On a line that is short of a table, the figures are taken for the rightmost ones'.
        for place, run in enumerate(runs, len(self.open) - len(runs)):
            if run.heads:
                self.open[place] = self._table(run, line)
                continue
            table = self.open[place]
            words, start = self._label(run) if run is runs[0] else (_joined(run.words), None)
            row = Span(line.start if start is None else start, line.end)
            table.rows.append(
                Row(read_label(words), words, run.cells, row, table.section, table.unit)
            )

    def _label(self, run: Run) -> tuple[str, int | None]:
        """A label may begin on the lines above, or after the name of its neighbour's section."""
        words = _joined(run.words)
        for count in range(min(len(self.above), 2), 0, -1):
            begun = self.above[-count:]
            whole = " ".join([*(one.of(self.folded).strip() for one in begun), words])
            if read_label(whole):
                return whole, begun[0].start
        if not read_label(words) and len(self.open) > 1 and read_label(_joined(run.words[1:])):
            return _joined(run.words[1:]), None
        return words, None


def tables_in(folded: str, lines: list[Span]) -> list[Table]:
    finder = _Finder(folded)
    for line in lines:
        finder.read(line)
    return [one for one in finder.found if one.rows and one.columns]
