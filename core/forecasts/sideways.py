"""Tables on their side, with a period to a row and a metric to a column."""

import re
from collections.abc import Iterator
from itertools import groupby

from core.forecasts.cells import Cell, cells_of
from core.forecasts.periods import Column
from core.forecasts.row_labels import read_label, unit_in
from core.forecasts.tables import HAS_PERIOD, Row, Table
from core.spans import Span

_CORNER = re.compile(r"年|期|季|月|fy|year|单位")
_LONGEST_PERIOD = 12  # characters


def _period_row(folded: str, line: Span) -> list[Cell]:
    if not HAS_PERIOD.search(folded, line.start, min(line.start + _LONGEST_PERIOD, line.end)):
        return []
    cells = cells_of(folded, line)
    figures = all(one.is_value for one in cells[1:]) and not all(one.column for one in cells)
    return cells if len(cells) > 2 and cells[0].column and figures else []


def _labels(folded: str, above: list[Span], count: int) -> list[tuple[int, str]]:
    """The last labels above the rows, with the units that were set under them, and their lines."""
    labels: list[tuple[int, str]] = []
    for line in above:
        words = [cell.word for cell in cells_of(folded, line) if cell.word]
        notes = [word for word in words if word.startswith("(")]
        if len(notes) >= count <= len(labels) and len(notes) >= len(words) - 1:
            pairs = zip(labels[-count:], notes[-count:], strict=True)
            labels[-count:] = [(start, label + note) for (start, label), note in pairs]
        elif len(notes) == len(words) > 1:
            return []  # Some columns have no unit, and the text does not say which.
        else:
            for word in words:
                if word in notes and labels:
                    labels[-1] = labels[-1][0], labels[-1][1] + word
                else:
                    labels.append((line.start, word))
    if len(labels) <= count:
        return labels if len(labels) == count else []
    (corner_line, corner), (first_line, _) = labels[-count - 1 : -count + 1]
    return labels[-count:] if _CORNER.search(corner) or corner_line != first_line else []


def sideways_tables(folded: str, lines: list[Span]) -> Iterator[Table]:
    rows = [_period_row(folded, line) for line in lines]
    for width, group in groupby(range(len(lines)), key=lambda at: len(rows[at])):
        own = list(group)
        above = lines[max(own[0] - 2 * width, 0) : own[0]]
        if not width or len(own) < 2 or not (labels := _labels(folded, above, width - 1)):
            continue
        heading = Span(labels[0][0], above[-1].end)
        title = " ".join([one.of(folded) for one in above if one.end <= heading.start][-2:])
        unit, whole = unit_in(title), Span(lines[own[0]].start, lines[own[-1]].end)
        columns = [rows[at][0].column or Column("") for at in own]
        read = [
            Row(read_label(words), words, [rows[at][place] for at in own], whole, "", unit)
            for place, (_, words) in enumerate(labels, 1)
        ]
        yield Table(heading, title, columns, unit, read)
