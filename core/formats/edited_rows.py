"""Recognise an `events-csv` or `numerals-csv` that has come back from a spreadsheet."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from core.formats.limits import check_size
from core.formats.refs import Ref
from core.formats.result_tables import EVENT_COLUMNS, MENTION_COLUMNS, NUMERAL_COLUMNS
from core.formats.source import Reading, Source
from core.formats.text_tables import WORKBOOKS, table_rows
from core.formats.writing import unescaped
from core.labels import Status, Task
from core.messages import FinSieveError, Message

_NEEDED = {
    Task.EVENTS: {*MENTION_COLUMNS, "status"},
    Task.NUMERALS: {*NUMERAL_COLUMNS, "status"},
}
_HEADER_WITHIN = 20  # rows


class Verdict(Enum):
    OPEN = auto()
    KEPT = auto()
    REJECTED = auto()


_VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys([*Status, "接受", "已接受"], Verdict.KEPT),
    **dict.fromkeys(["rejected", "拒绝", "已拒绝", "拒絕"], Verdict.REJECTED),
    **dict.fromkeys(["", Status.SUGGESTED], Verdict.OPEN),
}


@dataclass(frozen=True, slots=True)
class EditedRow:
    place: Message
    cells: dict[str, str]
    ref: Ref | None  # None in a row that the user added
    verdict: Verdict

    def number(self, column: str) -> int | None:
        cell = self.cells[column].strip().removesuffix(".0")
        if cell and not (cell.isdecimal() and len(cell) < 12):
            raise FinSieveError("“{name}” must be a whole number, or empty.", name=column)
        return int(cell) if cell else None


def edited_rows(source: Source, reading: Reading) -> tuple[Task, list[EditedRow]] | None:
    """None for any other file."""
    if source.suffix not in (".csv", ".tsv", *WORKBOOKS):
        return None
    check_size(source.name, len(source.data))
    rest = table_rows(source, reading.encoding)
    for _, cells in itertools.islice(rest, _HEADER_WITHIN):
        names = [cell.strip().lower() for cell in cells]
        if {*EVENT_COLUMNS, "sentence", "status"} <= set(names):
            raise FinSieveError(
                "{file} is a table of results, which has no offsets. To edit labels in a"
                " spreadsheet, export events-csv or numerals-csv.",
                file=source.name,
            )
        for task, needed in _NEEDED.items():
            if not needed <= set(names):
                continue
            if "ref" not in names:
                raise FinSieveError(
                    "{file} has no “ref” column, which ties each row to its label. Export"
                    " events-csv or numerals-csv, and keep that column as you edit.",
                    file=source.name,
                )
            read = {*needed, "ref", "sentence", "stage"} & {*names}
            used = {name: names.index(name) for name in read}
            return task, [_row(source.row(number), used, own) for number, own in rest]
    return None


def _row(place: Message, used: dict[str, int], own: Sequence[str]) -> EditedRow:
    cells = {
        name: unescaped(own[index]) if index < len(own) else "" for name, index in used.items()
    }
    ref, status = cells.pop("ref").strip(), cells.pop("status").strip().lower()
    try:
        if status not in _VERDICTS:
            raise FinSieveError(
                "“{status}” is not a status. Write accepted or rejected.", status=status
            )
        return EditedRow(place, cells, Ref.parse(ref) if ref else None, _VERDICTS[status])
    except FinSieveError as error:
        raise error.at(place) from None
