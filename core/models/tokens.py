"""The one place that maps characters to tokens and back.

A token is one character, so a span can begin or end anywhere, even inside a number.
"""

import bisect
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.folding import fold
from core.models.syntax import syntax_features
from core.spans import Span

Array = NDArray[Any]

WINDOW = 384
OVERLAP = 128
_UNSEEN = {"Cc", "Cf", "Co", "Mn", "Zs", "Zl", "Zp"}


@dataclass(frozen=True, slots=True)
class Window:
    """As much of a text as the encoder reads at once. Token 0 is [CLS] and the last is [SEP]."""

    ids: Array  # [tokens]
    syntax: Array  # [tokens, features]
    folded: str  # the characters of the tokens between [CLS] and [SEP]
    offsets: list[int]  # where each of those characters stands in the text
    owns: range  # of overlapping windows, the owner of a label's first character reports it

    def __len__(self) -> int:
        return len(self.ids)

    def span(self, first: int, last: int) -> Span:
        return Span(self.offsets[first - 1], self.offsets[last - 1] + 1)

    def tokens(self, span: Span) -> tuple[int, int] | None:
        """The first and last token of a span, or None if it has none in this window."""
        first = bisect.bisect_left(self.offsets, span.start) + 1
        last = bisect.bisect_left(self.offsets, span.end)
        return (first, last) if first <= last else None


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


class Tokenizer:
    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        self._vocabulary = vocabulary

    def windows(self, text: str) -> list[Window]:
        seen = list(self._seen(fold(text)))
        if not seen:
            return []
        offsets = [offset for offset, _ in seen]
        folded = "".join(character for _, character in seen)
        ids, syntax = self._ids(folded), syntax_features(folded)
        starts = range(0, max(len(ids) - OVERLAP, 1), WINDOW - OVERLAP)
        borders = [0, *(offsets[start + OVERLAP // 2] for start in starts[1:]), len(text)]
        first, last = self._vocabulary["[CLS]"], self._vocabulary["[SEP]"]
        return [
            Window(
                ids=np.array([first, *ids[start : start + WINDOW], last], dtype=np.int64),
                syntax=np.pad(syntax[start : start + WINDOW], ((1, 1), (0, 0))),
                folded=folded[start : start + WINDOW],
                offsets=offsets[start : start + WINDOW],
                owns=range(borders[index], borders[index + 1]),
            )
            for index, start in enumerate(starts)
        ]

    @staticmethod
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

    def _ids(self, folded: str) -> list[int]:
        unknown = self._vocabulary["[UNK]"]
        ids = []
        for previous, character in zip(" " + folded, folded, strict=False):
            continues = _is_latin(previous) and _is_latin(character)
            ids.append(self._vocabulary.get("##" + character if continues else character, unknown))
        return ids


def padded(rows: Sequence[Array]) -> Array:
    """Stack rows of unequal length, with zeros after the short ones."""
    longest = max(map(len, rows))
    stacked = np.zeros((len(rows), longest, *rows[0].shape[1:]), dtype=rows[0].dtype)
    for index, row in enumerate(rows):
        stacked[index, : len(row)] = row
    return stacked


@dataclass(frozen=True, slots=True)
class Batch:
    """Encoded windows, as every head reads them."""

    windows: Sequence[Window]
    features: Array  # [windows, tokens, encoder width]
    syntax: Array  # [windows, tokens, features]
    lengths: Array  # [windows]

    @staticmethod
    def of(windows: Sequence[Window], features: Sequence[Array]) -> "Batch":
        syntax = padded([window.syntax for window in windows])
        lengths = np.array([len(window) for window in windows], dtype=np.int64)
        return Batch(windows, padded(features), syntax, lengths)


def length_sorted_batches(lengths: Sequence[float], *, tokens: int) -> list[list[int]]:
    """Indices grouped so that a batch is of like lengths and pads to at most `tokens`."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > tokens:
            batches.append([])
        batches[-1].append(index)
    return batches
