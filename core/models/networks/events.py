"""The event extractor of Sheng et al. (CCKS 2020): types, then triggers, then arguments.

Shapes: B windows, N conditioned copies of a window, T tokens, D head width, C types, R roles.
"""

import torch
from torch import Tensor, nn

from core.models.manifest import Manifest
from core.models.networks.layers import (
    MASKED,
    BiLstm,
    ChannelDropout,
    ConditionalLayerNorm,
    PairScores,
    Pointers,
    Reader,
    SelfAttention,
    between,
    mean_over,
    positions_of,
)
from core.models.syntax import SYNTAX_SIZES

_FARTHEST = 64
_DISTANCE_WIDTH = 64


class EventNetwork(nn.Module):
    type_names: Tensor  # [C, encoder width]: the encoder's reading of each type's name

    def __init__(self, manifest: Manifest, dropout: float = 0.0) -> None:
        super().__init__()
        width, encoder_width = manifest.width, manifest.encoder.width
        self.register_buffer("type_names", torch.zeros(len(manifest.types), encoder_width))
        self.reader = Reader(encoder_width, width, dropout)
        self.condition = nn.Sequential(nn.Linear(encoder_width, width), nn.LayerNorm(width))
        self.type_keys = nn.Linear(width, width)
        self.type_score = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, 1))
        self.on_type = ConditionalLayerNorm(width)
        self.trigger_attention = SelfAttention(width, dropout)
        self.trigger_pointers = Pointers(width, 1)
        self.on_trigger = ConditionalLayerNorm(width)
        self.distances = nn.Embedding(2 * _FARTHEST + 1, _DISTANCE_WIDTH)
        self.argument_lstm = BiLstm(width + _DISTANCE_WIDTH, width)
        self.argument_norm = nn.LayerNorm(width)
        self.argument_attention = SelfAttention(width, dropout)
        self.argument_pointers = Pointers(width, max(len(manifest.roles), 1))
        self.same_event = PairScores(width)
        self.dropout = ChannelDropout(dropout)

    def read(self, features: Tensor, syntax: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The tokens [B, T, D] and each type's log-odds [B, C] (equation 2)."""
        tokens = self.reader(features, syntax, lengths)
        conditions = self.condition(self.type_names)  # [C, D]
        attention = conditions @ self.type_keys(tokens).transpose(1, 2) / 16  # [B, C, T]
        padding = (positions_of(tokens) >= lengths[:, None])[:, None]
        evidence = attention.masked_fill(padding, MASKED).softmax(-1) @ tokens  # [B, C, D]
        joined = torch.cat([evidence * conditions, evidence], dim=-1)
        return tokens, self.type_score(joined)[..., 0]

    def triggers(self, tokens: Tensor, lengths: Tensor, types: Tensor) -> tuple[Tensor, ...]:
        """Starts [N, T, 1], ends [N, T, 1] and pairs [N, T, T] (equations 7 to 11)."""
        attended = self.trigger_attention(self._typed(tokens, types), lengths)
        return tuple(self.trigger_pointers(attended))

    def arguments(
        self, tokens: Tensor, lengths: Tensor, types: Tensor, first: Tensor, last: Tensor
    ) -> tuple[Tensor, ...]:
        """Starts [N, T, R], ends [N, T, R] and pairs [N, T, T] (equations 13 to 15), then the
        log-odds [N, T, T] that the arguments starting at two tokens belong to one event."""
        typed = self._typed(tokens, types)
        conditioned = self.on_trigger(typed, mean_over(typed, between(typed, first, last)))
        positions = positions_of(tokens)
        before = (positions - first[:, None]).clamp(-_FARTHEST, 0)
        after = (positions - last[:, None]).clamp(0, _FARTHEST)
        placed = torch.cat([conditioned, self.distances(before + after + _FARTHEST)], dim=-1)
        read = self.argument_norm(
            conditioned + 4 * self.argument_lstm(self.dropout(placed), lengths)
        )
        attended = self.argument_attention(read, lengths)
        links = self.same_event(attended)
        return (*self.argument_pointers(attended), links + links.transpose(1, 2))

    def _typed(self, tokens: Tensor, types: Tensor) -> Tensor:
        typed: Tensor = self.on_type(tokens, self.condition(self.type_names[types]))
        return typed

    def stage_examples(self) -> dict[str, tuple[Tensor, ...]]:
        """Inputs with which each stage is traced for export."""
        lengths, types = torch.tensor([5, 4]), torch.tensor([0, 0])
        features = torch.zeros(2, 5, self.type_names.shape[1])
        syntax = torch.zeros(2, 5, len(SYNTAX_SIZES), dtype=torch.long)
        tokens = self.reader(features, syntax, lengths).detach()
        return {
            "read": (features, syntax, lengths),
            "triggers": (tokens, lengths, types),
            "arguments": (tokens, lengths, types, torch.tensor([1, 1]), torch.tensor([2, 2])),
        }
