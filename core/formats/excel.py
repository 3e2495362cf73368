"""The cells of a workbook, as text."""

import datetime
import io
import re
from collections.abc import Iterator
from typing import Any

from core.formats import limits
from core.formats.archives import open_archive
from core.formats.source import Source
from core.messages import Message

_ESCAPE = re.compile("_x(000[9AD]|005F)_")


def sheets(source: Source) -> Iterator[tuple[str, list[list[str]]]]:
    """Each visible sheet's name and rows, from row 1."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if source.data.startswith(b"PK"):
        _check_extent(source)
    with source.opened_as("Excel"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            with source.opened_as("Excel"):
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            yield about.name, rows


def _check_extent(source: Source) -> None:
    """One stray cell far down and to the right would have gigabytes allocated."""
    archive = open_archive(source, "Excel")
    for member in archive.infolist():
        if "worksheets/" in member.filename:
            with source.opened_as("Excel"):
                cells = archive.read(member)
            letters = set(re.findall(rb"""\br=["']([A-Za-z]+)\d""", cells))
            rows = set(re.findall(rb"""\br=["'][A-Za-z]*(\d{1,12})""", cells))
            width = 0
            for letter in max(letters, key=lambda one: (len(one), one), default=b"")[:9].upper():
                width = width * 26 + letter - ord("A") + 1
            area = width * max(map(int, rows), default=0)
            limits.check_limit(source.name, area, limits.SHEET_CELLS, Message("cells in a sheet"))


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else format(cell, ".15g")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(cell)).replace("\0", "")
