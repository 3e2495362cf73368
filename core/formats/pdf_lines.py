"""The lines of a PDF, and where each stands on its page."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from core.formats import limits
from core.formats.source import Source
from core.messages import Message

_PDFIUM = threading.Lock()  # it is not thread-safe, and each browser tab is a thread
_CELL_GAP = 1.1  # in character heights
# Brokers' Word templates leave bookmarks in white type, such as [Table_Summary].
_UNPRINTED = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|\\[[Tt]able_[A-Za-z0-9_]+\\]")
_RADICAL = re.compile("[\u2f00-\u2fd5]")  # some fonts report 人 as the radical that looks like it


@dataclass(slots=True)
class Placed:
    text: str  # with a tab at each wide gap
    page: int
    left: float
    right: float
    bottom: float
    size: float
    height_on_page: float  # from 0 at the foot to 1 at the head
    downwards: bool = False


def placed_lines(source: Source) -> list[list[Placed]]:
    """A list for each page, in reading order."""
    import pypdfium2

    with _PDFIUM, source.opened_as("PDF"), pypdfium2.PdfDocument(source.data) as document:
        limits.check_limit(source.name, len(document), limits.PAGES, Message("pages"))
        pages = []
        for number, page in enumerate(document, 1):
            pages.append(_merged(_lines(page.get_textpage(), number, page.get_bbox())))
            page.close()
        return pages


def _merged(pieces: Iterator[Placed]) -> list[Placed]:
    """PDFium starts a new line at a superscript, as in 米², and again after it."""
    lines: list[Placed] = []
    for piece in pieces:
        line = lines[-1] if lines else None
        if line and max(abs(piece.left - line.right), abs(piece.bottom - line.bottom)) < line.size:
            line.text += piece.text
            line.right = piece.right
        else:
            lines.append(piece)
    return lines


def _lines(characters: Any, page: int, box: tuple[float, ...]) -> Iterator[Placed]:
    from pypdfium2 import raw

    codes = (raw.FPDFText_GetUnicode(characters, at) for at in range(characters.count_chars()))
    everything = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    for line in re.finditer(r"[^\r\n]+", everything):
        text, end = "", 0
        boxes: list[tuple[float, ...]] = []  # left, bottom, right, top
        for word in re.compile(r"\S+").finditer(everything, *line.span()):
            first = characters.get_charbox(word.start(), loose=True)
            if boxes:
                before, size = boxes[-1], max(first[3] - first[1], boxes[-1][3] - boxes[-1][1])
                typed = not raw.FPDFText_IsGenerated(characters, end)
                if first[0] - before[2] > _CELL_GAP * size:
                    text += "\t"
                # PDFium makes up a space at any gap, as between the characters of a justified line.
                elif typed or (text[-1].isascii() and word[0][0].isascii()):
                    text += " "
            boxes += [first, characters.get_charbox(word.end() - 1, loose=True)]
            text, end = text + word[0], word.end()
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _RADICAL.sub(lambda one: unicodedata.normalize("NFKC", one[0]), text)
        if text := _UNPRINTED.sub("", text).strip():
            size, bottom = max(one[3] - one[1] for one in boxes), boxes[-1][1]
            height = (bottom - box[1]) / (box[3] - box[1] or 1)
            yield Placed(text, page, boxes[0][0], boxes[-1][2], bottom, size, height)
