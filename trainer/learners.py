"""A learner is a module that turns a batch of lessons into a loss. The loop knows no more of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.labels import CATEGORIES
from core.models.batch import token_counts
from core.models.event_voting import with_type_prefix
from core.models.manifest import Design, Manifest
from core.models.networks.events import EventNetwork
from core.models.networks.numerals import NumeralNetwork
from core.models.networks.weights import Network
from core.models.numeral_decoding import numeral_inputs, numeral_places
from core.models.syntax import syntax_features
from core.models.tokens import Array, padded
from trainer.event_loss import Answers, extraction_loss, type_loss
from trainer.features import FeatureCache
from trainer.lessons import Lesson

if TYPE_CHECKING:
    from core.models.networks.encoder import LowerLayers


class HeadLearner(nn.Module):
    """Heads on an encoder that is either frozen behind a cache or trained with them."""

    def __init__(
        self,
        network: Network,
        encoder: "FeatureCache | LowerLayers",
        manifest: Manifest,
        design: Design,
        trigger_weight: float,
    ) -> None:
        super().__init__()
        self.network = network
        self.encoder = encoder
        self._manifest, self._design, self._trigger_weight = manifest, design, trigger_weight

    def forward(self, lessons: Sequence[Lesson]) -> Tensor:
        if isinstance(self.network, EventNetwork):
            return self._event_loss(self.network, lessons) / len(lessons)
        return self._numeral_loss(self.network, lessons)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(next(self.network.parameters()).device)

    def _features(self, texts: Sequence[str]) -> Tensor:
        if isinstance(self.encoder, FeatureCache):
            return self._tensor(padded(self.encoder.halved(texts))).float()
        return self.encoder.read(texts)

    def _syntax_and_lengths(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        syntax = syntax_features(self._design.syntax, texts)
        return self._tensor(syntax), self._tensor(token_counts(texts))

    def _event_loss(self, network: EventNetwork, lessons: Sequence[Lesson]) -> Tensor:
        texts = [window.folded for window, _ in lessons]
        syntax, lengths = self._syntax_and_lengths(texts)
        answers, part = Answers.of(lessons, self._manifest), self._design.part
        names = list(self._manifest.names.values())

        def read(rows: Tensor, types: Tensor) -> tuple[Tensor, Tensor]:
            if not self._design.type_prefix:
                return tokens.index_select(0, rows), conditions[types]
            prefixed, name_lengths = with_type_prefix(
                [names[index] for index in types.tolist()], [texts[row] for row in rows.tolist()]
            )
            inputs = (self._features(prefixed), syntax[rows], lengths[rows])
            return network.read_prefixed(*inputs, self._tensor(name_lengths))

        losses, suspicion = [], torch.zeros_like(answers.covered)
        if not self._design.type_prefix:
            tokens, type_odds, conditions = network.read(self._features(texts), syntax, lengths)
        if part != "spans":
            losses.append(type_loss(type_odds, answers))
            suspicion = type_odds.detach().float().sigmoid().cpu()
        if part != "types":
            answers.add_absent_types(suspicion)
            weight = self._trigger_weight
            losses.append(extraction_loss(network, self._manifest, lessons, answers, read, weight))
        return torch.stack(losses).sum()

    def _numeral_loss(self, network: NumeralNetwork, lessons: Sequence[Lesson]) -> Tensor:
        answers, weights, owned = [], [], []
        for window, example in lessons:
            gold = {numeral.span: numeral for numeral in example.labelling.numerals}
            own = numeral_places(window, gold)
            owned.append(list(own.values()))
            answers += [(CATEGORIES.index(gold[s].category), int(gold[s].claim)) for s in own]
            weights += [example.weight] * len(own)
        texts, array = numeral_inputs(self._design, [window.folded for window, _ in lessons], owned)
        places = self._tensor(array)
        scores = network.classify(self._features(texts), *self._syntax_and_lengths(texts), places)
        category, claim = (
            functional.cross_entropy(part[places[..., 1] > 0].float(), target, reduction="none")
            for part, target in zip(scores, places.new_tensor(answers).T, strict=True)
        )
        return ((category + claim) * claim.new_tensor(weights)).mean()
