"""Put numerals to a numeral model's members, and take their majority."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from core.labels import CATEGORIES, Numeral, Prediction
from core.models.batch import Batch, LoadedMember
from core.models.manifest import Design
from core.models.tokens import SEPARATOR, Array, Window, padded
from core.spans import Span

Place = tuple[int, int, int]
"""The first token of a numeral's sentence, then the numeral's own first and last."""

_OWN_INPUT = 48  # characters: the paper's 50 tokens


def numeral_places(window: Window, spans: Iterable[Span]) -> dict[Span, Place]:
    """The places of the numerals that a window owns."""
    places = {}
    for span in spans:
        if span.start in window.owns and (tokens := window.tokens(span)):
            stop = max(window.folded.rfind(mark, 0, tokens[0] - 1) for mark in "。!?")
            places[span] = (stop + 2, *tokens)
    return places


def _own_input(folded: str, place: Place, context: str) -> tuple[str, list[Place]]:
    """The paper's input for one numeral: features (c), (b) and, in FCD 2, (a)."""
    sentence, start, end = place[0] - 1, place[1] - 1, place[2]
    before, following = folded[max(start - 2, 0) : start], folded[end : end + 2]
    rest = folded[start:end] + following + (SEPARATOR + following if context == "fcd2" else "")
    room = max(_OWN_INPUT - len(before) - len(rest) - 1, 0)
    lead = folded[max(sentence, start - room) : start] + SEPARATOR + before
    return lead + rest, [(1, len(lead) + 1, len(lead) + end - start)]


def numeral_inputs(
    design: Design, texts: Sequence[str], places: Sequence[Sequence[Place]]
) -> tuple[Sequence[str], Array]:
    """The texts that a member reads, and their places [texts, numerals, 3], in the same order.

    Padding has zeros, which no numeral has.
    """
    if design.input_per_numeral:
        pairs = zip(texts, places, strict=True)
        own = [_own_input(text, one, design.context) for text, some in pairs for one in some]
        texts, places = zip(*own, strict=True)
    return texts, padded([np.array(some, dtype=np.int64).reshape(-1, 3) for some in places])


def _majority(scores: Sequence[Array]) -> tuple[list[int], list[float]]:
    """The class with most votes, the likelier in a tie, and its mean probability."""
    stacked = np.stack(scores)  # [members, numerals, classes]
    raised = np.exp(stacked - stacked.max(-1, keepdims=True))
    likelihood = (raised / raised.sum(-1, keepdims=True)).mean(0)
    chosen = ((raised == 1).sum(0) + likelihood).argmax(-1)
    return chosen.tolist(), likelihood[np.arange(len(chosen)), chosen].tolist()


def decode_numerals(
    members: Sequence[LoadedMember],
    batch: Batch,
    windows: Sequence[Window],
    spans: Sequence[Sequence[Span]],
) -> list[Prediction]:
    """Each window's numerals, with confidences that are not calibrated yet."""
    found = [Prediction() for _ in windows]
    owned = list(map(numeral_places, windows, spans))
    if not any(owned):
        return found
    votes = []
    for member in members:
        texts, places = numeral_inputs(member.design, batch.texts, [[*o.values()] for o in owned])
        inputs = (batch if texts is batch.texts else Batch(texts)).inputs(member)
        asked = places[:, 0, 1] > 0
        scores = member.heads.run("classify", *(part[asked] for part in (*inputs, places)))
        votes.append([part[places[asked, :, 1] > 0] for part in scores])
    categories, claims = (_majority(part) for part in zip(*votes, strict=True))
    answers = zip(*categories, *claims, strict=True)
    for prediction, own in zip(found, owned, strict=True):
        for span, (category, of_category, claim, of_claim) in zip(own, answers, strict=False):
            confidence = of_category * of_claim
            prediction.labels.append(Numeral(span, CATEGORIES[category], bool(claim), confidence))
        prediction.certainty = math.prod(one.confidence or 0 for one in prediction.labels)
    return found
