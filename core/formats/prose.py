"""Put a document together from the lines that a reader found."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.documents import Document, Passage, content_id
from core.passages import split_passages
from core.spans import Span
from core.wrapping import is_tabular, joint, wrapped_lines

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_SENTENCE_CELL = 30  # characters


@dataclass(slots=True)
class Line:
    text: str
    page: int | None = None
    tabular: bool = False
    wrapped: bool = False  # its sentence goes on in the next line
    end: str = "\n"  # as the file has it


def plain_lines(text: str) -> list[Line]:
    parts = _LINE_END.split(text)
    texts, ends = parts[::2], [*parts[1::2], "\n"]
    wrapped = wrapped_lines(texts)
    return [
        Line(line, None, not wrapped[at - 1] and is_tabular(line), wrapped[at], ends[at])
        for at, line in enumerate(texts)
    ]


def row_lines(cells: Sequence[str]) -> list[Line]:
    """A table's row. One with a single cell, or with sentences, only lays out prose."""
    filled = [cell for cell in cells if cell.strip()]
    if len(filled) < 2 or any("。" in cell and len(cell) > _SENTENCE_CELL for cell in filled):
        return [line for cell in filled for line in plain_lines(cell)]
    return [Line("\t".join(" ".join(cell.split()) for cell in cells), tabular=True)]


def assembled(lines: Sequence[Line], *, verbatim: bool = False) -> tuple[str, list[Passage]]:
    """The text and its passages. Verbatim text keeps its line ends, and passages cross them."""
    pieces, masked, starts, rows, length = [], [], [], [], 0
    for at, line in enumerate(lines):
        text, last = line.text, at + 1 == len(lines)
        end = "" if last else line.end if verbatim else "\n"
        if not verbatim and at and lines[at - 1].wrapped:
            text = text.lstrip()
        if not verbatim and line.wrapped and not last:
            text = text.rstrip()
            end = joint(text, lines[at + 1].text.lstrip())
        if line.tabular and any(map(str.isalnum, text)):
            span = Span(length + len(text) - len(text.lstrip()), length + len(text.rstrip()))
            rows.append(Passage(span, page=line.page, tabular=True))
        pieces.append(text + end)
        # What the splitter sees: no rows, and no line end inside a sentence.
        masked.append("\n" * len(text) if line.tabular else text)
        masked.append(" " * len(end) if line.wrapped else end)
        starts.append(length)
        length += len(pieces[-1])
    sentences = [
        Passage(span, page=lines[bisect_right(starts, span.start) - 1].page)
        for span in split_passages("".join(masked))
    ]
    return "".join(pieces), sorted(sentences + rows, key=lambda passage: passage.span)


def prose_document(lines: Iterable[Line], source: str) -> Document:
    text, passages = assembled(list(lines))
    text = text.rstrip()
    return Document(content_id(text), text, source, passages)
