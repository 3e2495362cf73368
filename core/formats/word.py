"""Word documents. Tracked changes are read as accepted; headers and footers are left out."""

import io
from collections.abc import Iterator
from typing import Any

from core.documents import Document
from core.formats.archives import open_archive
from core.formats.prose import Line, plain_lines, prose_document, row_lines
from core.formats.source import Reading, Source

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = {"pPr", "del", "moveFrom", "Fallback", "rt"}


def read_docx(source: Source, reading: Reading) -> list[Document]:
    import docx

    open_archive(source, "DOCX")
    with source.opened_as("DOCX"):
        lines = list(_lines(docx.Document(io.BytesIO(source.data)).element.body))
    return [prose_document((line for line in lines if line.text.strip()), source.name)]


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _text(element: Any) -> str:
    """python-docx's own `text` leaves out insertions, content controls and text boxes."""
    tag = _tag(element)
    if tag == "t":
        return element.text or ""
    inner = "".join(_text(child) for child in element if _tag(child) not in _LEFT_OUT)
    return (
        f"\n{inner}"
        if tag == "p"
        else f"{inner}\n"
        if tag == "txbxContent"
        else _MARKS.get(tag, inner)
    )


def _lines(parent: Any) -> Iterator[Line]:
    for element in parent:
        tag = _tag(element)
        if tag == "p":
            yield from plain_lines(_text(element)[1:])
        elif tag == "tr" and element.find(".//{*}tbl") is None:
            yield from row_lines([_text(cell).strip() for cell in element.iterfind(".//{*}tc")])
        elif tag not in _LEFT_OUT:
            yield from _lines(element)
