"""The event extractor of Sheng et al. (CCKS 2020): types, then triggers, then arguments.

Shapes: B windows, N conditioned copies of a window, T tokens, D head width, C types, R roles.
"""

import torch
from torch import Tensor, nn

from core.models.manifest import Member
from core.models.networks.layers import (
    MASKED,
    BiLstm,
    ChannelDropout,
    Concatenation,
    ConditionalLayerNorm,
    PairScores,
    Pointers,
    Reader,
    SelfAttention,
    between,
    mean_over,
    positions_of,
    tokens_at,
)

_FARTHEST = 64
_DISTANCE_WIDTH = 64


class EventNetwork(nn.Module):
    type_names: Tensor  # [C, encoder width]: the encoder's reading of each type's name

    def __init__(self, member: Member, types: int, roles: int, dropout: float = 0.0) -> None:
        super().__init__()
        width, encoder_width = member.design.width, member.encoder.width
        conditioning = (
            ConditionalLayerNorm if member.design.conditioning == "cln" else Concatenation
        )
        self.design = member.design
        self.register_buffer("type_names", torch.zeros(types, encoder_width))
        self.reader = Reader(member, dropout)
        self.condition = nn.Sequential(nn.Linear(encoder_width, width), nn.LayerNorm(width))
        self.type_keys = nn.Linear(width, width)
        self.type_score = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, 1))
        self.on_type = conditioning(width)
        self.trigger_attention = SelfAttention(width, dropout)
        self.trigger_pointers = Pointers(width, 1)
        self.on_trigger = conditioning(width)
        self.distances = nn.Embedding(2 * _FARTHEST + 1, _DISTANCE_WIDTH)
        self.argument_lstm = BiLstm(width + _DISTANCE_WIDTH, width)
        self.argument_norm = nn.LayerNorm(width)
        self.argument_attention = SelfAttention(width, dropout)
        self.argument_pointers = Pointers(width, max(roles, 1))
        self.same_event = PairScores(width)
        self.dropout = ChannelDropout(dropout)

    def read(self, features: Tensor, syntax: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        """The tokens [B, T, D], the types' log-odds [B, C] (equation 2) and conditions [C, D]."""
        tokens = self.reader(features, syntax, lengths)
        conditions = self.condition(self.type_names)  # [C, D]
        attention = conditions @ self.type_keys(tokens).transpose(1, 2) / 16  # [B, C, T]
        padding = (positions_of(tokens) >= lengths[:, None])[:, None]
        evidence = attention.masked_fill(padding, MASKED).softmax(-1) @ tokens  # [B, C, D]
        joined = torch.cat([evidence * conditions, evidence], dim=-1)
        return tokens, self.type_score(joined)[..., 0], conditions

    def read_prefixed(
        self, features: Tensor, syntax: Tensor, lengths: Tensor, name_lengths: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The tokens [N, T, D] and conditions [N, D] of inputs that begin with a type's name."""
        names = mean_over(features, between(features, torch.ones_like(lengths), name_lengths))
        # The [SEP] after the name stands where [CLS] does without one.
        own = torch.minimum(positions_of(syntax), lengths[:, None] - 1) + name_lengths[:, None] + 1
        return self.reader(tokens_at(features, own), syntax, lengths), self.condition(names)

    def triggers(self, tokens: Tensor, lengths: Tensor, conditions: Tensor) -> tuple[Tensor, ...]:
        """Starts [N, T, 1], ends [N, T, 1] and pairs [N, T, T] (equations 7 to 11)."""
        attended = self.trigger_attention(self.on_type(tokens, conditions), lengths)
        return tuple(self.trigger_pointers(attended))

    def arguments(
        self, tokens: Tensor, lengths: Tensor, conditions: Tensor, first: Tensor, last: Tensor
    ) -> tuple[Tensor, ...]:
        """Starts [N, T, R], ends [N, T, R] and pairs [N, T, T] (equations 13 to 15), then the
        log-odds [N, T, T] that the arguments starting at two tokens belong to one event."""
        typed = self.on_type(tokens, conditions)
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

    def stage_examples(self) -> dict[str, tuple[Tensor, ...]]:
        """The stages that this member runs, each with inputs to trace it for export."""
        features, syntax, lengths = self.reader.example()
        tokens, ones = self.reader(features, syntax, lengths).detach(), torch.ones_like(lengths)
        stages: dict[str, tuple[Tensor, ...]] = {}
        if self.design.type_prefix:
            stages["read_prefixed"] = (features.repeat(1, 2, 1), syntax, lengths, ones)
        else:
            stages["read"] = (features, syntax, lengths)
        if self.design.part != "types":
            stages["triggers"] = (tokens, lengths, tokens[:, 0].clone())
            stages["arguments"] = (*stages["triggers"], ones, ones + 1)
        return stages
