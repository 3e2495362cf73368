"""Put numerals to the numeral network, and turn its scores into labels."""

from collections.abc import Iterable, Sequence

import numpy as np

from core.labels import CATEGORIES, Label, Numeral
from core.models.runtime import Heads
from core.models.tokens import Array, Batch, Window, padded
from core.spans import Span


def numeral_places(window: Window, spans: Iterable[Span]) -> dict[Span, tuple[int, int, int]]:
    """For the numerals that a window owns: their sentence's first token, their first and last."""
    places = {}
    for span in spans:
        if span.start in window.owns and (tokens := window.tokens(span)):
            stop = max(window.folded.rfind(mark, 0, tokens[0] - 1) for mark in "。!?")
            places[span] = (stop + 2, *tokens)
    return places


def padded_places(places: Sequence[dict[Span, tuple[int, int, int]]]) -> Array:  # [B, K, 3]
    return padded([np.array(list(one.values()), dtype=np.int64).reshape(-1, 3) for one in places])


def _softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Array = raised / raised.sum(-1, keepdims=True)
    return shares


def decode_numerals(
    heads: Heads, batch: Batch, spans: Sequence[Sequence[Span]]
) -> list[list[Label]]:
    """Each window's numerals, with confidences that are not calibrated yet."""
    found: list[list[Label]] = [[] for _ in batch.windows]
    places = list(map(numeral_places, batch.windows, spans))
    rows = [row for row, owned in enumerate(places) if owned]
    if not rows:
        return found
    inputs = (batch.features[rows], batch.syntax[rows], batch.lengths[rows])
    scores = heads.run("classify", *inputs, padded_places([places[row] for row in rows]))
    for row, categories, claims in zip(rows, *map(_softmax, scores), strict=True):
        for span, category, claim in zip(places[row], categories, claims, strict=False):
            confidence = float(category.max() * claim.max())
            found[row].append(
                Numeral(span, CATEGORIES[category.argmax()], bool(claim.argmax()), confidence)
            )
    return found
