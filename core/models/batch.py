"""A batch of texts on its way through the members of one or more models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.models.manifest import Design
from core.models.runtime import Encoder, Heads
from core.models.syntax import syntax_features
from core.models.tokens import Array, padded


@dataclass(frozen=True)
class Tap:
    """A shallow encoder that a deeper one holds: its output leads the deeper one's."""

    whole: Encoder
    width: int

    def encode(self, texts: Sequence[str]) -> list[Array]:
        return [features[:, : self.width] for features in self.whole.encode(texts)]


@dataclass(frozen=True)
class LoadedMember:
    design: Design
    encoder: Encoder
    heads: Heads
    keeps: tuple[str, ...] = ()


def token_counts(texts: Sequence[str]) -> Array:
    return np.array([len(text) + 2 for text in texts], dtype=np.int64)


class Batch:
    """Each encoder and each analyser reads the texts once, however many members ask."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.lengths = token_counts(texts)
        self._features: dict[Encoder, Array] = {}
        self._syntax: dict[str, Array] = {}

    def syntax(self, member: LoadedMember) -> Array:  # [texts, tokens, features]
        analyser = member.design.syntax
        if analyser not in self._syntax:
            self._syntax[analyser] = syntax_features(analyser, self.texts)
        return self._syntax[analyser]

    def inputs(self, member: LoadedMember) -> tuple[Array, Array, Array]:
        """Features [texts, tokens, encoder width], syntax and lengths, as every head reads them."""
        return self._encoded(member.encoder), self.syntax(member), self.lengths

    def _encoded(self, encoder: Encoder) -> Array:
        if encoder not in self._features:
            self._features[encoder] = (
                self._encoded(encoder.whole)[..., : encoder.width].copy()
                if isinstance(encoder, Tap)
                else padded(encoder.encode(self.texts))
            )
        return self._features[encoder]
