"""The one place that maps characters to tokens and back.

A token is one character, so a span can begin or end anywhere, even inside a number, and every
encoder cuts a text in the same places.
"""

import bisect
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.folding import fold
from core.spans import Span

Array = NDArray[Any]

WINDOW = 384
OVERLAP = 128
SEPARATOR = "\n"  # stands for [SEP]; no window holds one
_UNSEEN = {"Cc", "Cf", "Co", "Mn", "Zs", "Zl", "Zp"}


@dataclass(frozen=True, slots=True)
class Window:
    """As much of a text as the encoder reads at once. Token 0 is [CLS] and the last is [SEP]."""

    folded: str  # the characters of the tokens between those two
    offsets: list[int]  # where each of those characters stands in the text
    owns: range  # of overlapping windows, the owner of a label's first character reports it

    def __len__(self) -> int:
        return len(self.folded) + 2

    def span(self, first: int, last: int) -> Span:
        return Span(self.offsets[first - 1], self.offsets[last - 1] + 1)

    def tokens(self, span: Span) -> tuple[int, int] | None:
        """The first and last token of a span, or None if it has none in this window."""
        first = bisect.bisect_left(self.offsets, span.start) + 1
        last = bisect.bisect_left(self.offsets, span.end)
        return (first, last) if first <= last else None


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _seen(folded: str) -> Iterator[tuple[int, str]]:
    """Drop what a reader does not see. A space stays only between Latin words or numbers."""
    previous, space = "", None
    for offset, character in enumerate(folded):
        if unicodedata.category(character) in _UNSEEN:
            space = offset if character.isspace() else space
            continue
        if space is not None and _is_latin(previous) and _is_latin(character):
            yield space, " "
        yield offset, character
        previous, space = character, None


def windows_of(text: str) -> list[Window]:
    seen = list(_seen(fold(text)))
    if not seen:
        return []
    offsets = [offset for offset, _ in seen]
    folded = "".join(character for _, character in seen)
    starts = range(0, max(len(seen) - OVERLAP, 1), WINDOW - OVERLAP)
    borders = [0, *(offsets[start + OVERLAP // 2] for start in starts[1:]), len(text)]
    return [
        Window(
            folded[start : start + WINDOW],
            offsets[start : start + WINDOW],
            range(borders[index], borders[index + 1]),
        )
        for index, start in enumerate(starts)
    ]


def token_ids(folded: str, vocabulary: Mapping[str, int]) -> Array:  # [characters + 2]
    unknown = vocabulary["[UNK]"]
    ids = [vocabulary["[CLS]"]]
    for previous, character in zip(" " + folded, folded + SEPARATOR, strict=True):
        if _is_latin(character) and _is_latin(previous):
            character = "##" + character
        ids.append(vocabulary.get("[SEP]" if character == SEPARATOR else character, unknown))
    return np.array(ids, dtype=np.int64)


def padded(rows: Sequence[Array]) -> Array:
    """Stack rows of unequal length, with zeros after the short ones."""
    longest = max(map(len, rows))
    stacked = np.zeros((len(rows), longest, *rows[0].shape[1:]), dtype=rows[0].dtype)
    for index, row in enumerate(rows):
        stacked[index, : len(row)] = row
    return stacked


def length_sorted_batches(
    lengths: Sequence[float], *, tokens: int, most: int | None = None
) -> list[list[int]]:
    """Indices grouped so that a batch is of like lengths and pads to at most `tokens`."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        count = len(batches[-1]) if batches else None
        if count is None or count == most or (count + 1) * lengths[index] > tokens:
            batches.append([])
        batches[-1].append(index)
    return batches
