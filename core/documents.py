"""Documents and passages as readers produce them and writers consume them."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from core.labels import Labelling, Task
from core.spans import Span

_UNLABELLED = Labelling()


@dataclass(slots=True)
class Passage:
    """A span of a document. Its labels use the document's offsets too."""

    span: Span
    labellings: dict[Task, Labelling] = field(default_factory=dict)
    page: int | None = None
    tabular: bool = False  # a table row or chart axis, whose numerals are not suggested
    decided_by: dict[Task, str | None] = field(default_factory=dict)

    def labelling(self, task: Task) -> Labelling:
        return self.labellings.get(task, _UNLABELLED)


class Target(NamedTuple):
    """A row of a `finnum` file: its place in the file, its numeral, and its fields but the text."""

    row: int
    span: Span
    fields: dict[str, Any]


@dataclass(slots=True)
class Document:
    id: str
    text: str
    source: str
    passages: list[Passage]
    columns: dict[str, Any] = field(default_factory=dict)
    targets: list[Target] = field(default_factory=list)
    company: str | None = None
    date: str | None = None  # as in 2026-03-12

    def passage_at(self, offset: int) -> Passage:
        """The last passage that does not begin after the offset, or else the first."""
        place = bisect_right(self.passages, offset, key=lambda passage: passage.span.start)
        return self.passages[max(place - 1, 0)]

    def labelling(self, task: Task) -> Labelling:
        """The labels of all passages, covering the kinds for which every passage was checked."""
        parts = [passage.labelling(task) for passage in self.passages] or [_UNLABELLED]
        labels = tuple(label for part in parts for label in part.labels)
        return Labelling(labels, frozenset.intersection(*(part.covers for part in parts)))


def numerals_asked(targets: Sequence[Span], *, tabular: bool) -> tuple[Span, ...] | None:
    """The numerals of a passage that a model is asked about. None stands for all it holds."""
    return tuple(targets) if targets or tabular else None


def content_id(*parts: str) -> str:
    """An id for a record that came without one; the same content always gets the same id."""
    # The letter keeps a spreadsheet from reading an id such as 12e345 as a number.
    return "d" + hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()
