"""A checked file as short batches, which can be written down and stored one at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from core.documents import Document, Passage, content_id
from core.labels import Labelling, Task, label_from_json
from core.spans import Span

_PASSAGES = 400  # to a batch, so that a reviewer's save waits only a moment


class Piece(NamedTuple):
    """A document, or a stretch of a long one, in plain JSON values."""

    fingerprint: str
    document: dict[str, Any] | None  # its row; None in every piece but the first
    rows: list[tuple[int, int, int | None, bool, str]]  # start, end, page, tabular, text
    labellings: list[tuple[int, str, list[dict[str, Any]], list[str]]]  # row, task, labels, covers

    def passages(self) -> list[Passage]:
        found = [Passage(Span(start, end)) for start, end, *_ in self.rows]
        for index, task, labels, covers in self.labellings:
            labelling = Labelling(tuple(map(label_from_json, labels)), frozenset(covers))
            found[index].labellings[Task(task)] = labelling
        return found


def fingerprint(document: Document) -> str:
    return content_id(document.id, document.text)


def _pieces(key: str, document: Document) -> Iterator[Piece]:
    row = {
        "fingerprint": key,
        "record_id": document.id,
        "source": document.source,
        "company": document.company,
        "date": document.date,
        "columns": document.columns,
        "targets": [list(target) for target in document.targets] or None,
        "text": document.text,
    }
    for start in range(0, len(document.passages) or 1, _PASSAGES):
        own = document.passages[start : start + _PASSAGES]
        rows = [(*one.span, one.page, one.tabular, one.span.of(document.text)) for one in own]
        labellings = [
            (index, task.value, [label.to_json() for label in given.labels], sorted(given.covers))
            for index, one in enumerate(own)
            for task, given in one.labellings.items()
        ]
        yield Piece(key, None if start else row, rows, labellings)


def distinct(found: Iterable[Document]) -> dict[str, Document]:
    """By fingerprint. Of a record that is given twice, a labelled copy is preferred."""
    keyed: dict[str, Document] = {}
    for document in found:
        key = fingerprint(document)
        if key not in keyed or any(one.labellings for one in document.passages):
            keyed[key] = document
    return keyed


def in_batches(keyed: dict[str, Document]) -> Iterator[Sequence[Piece]]:
    batch: list[Piece] = []
    size = 0
    for key, document in keyed.items():
        for piece in _pieces(key, document):
            batch.append(piece)
            size += len(piece.rows) or 1
            if size >= _PASSAGES:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
