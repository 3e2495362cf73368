"""Layers shared by the heads. Equation numbers are those of Sheng et al. (CCKS 2020).

Shapes: N sequences, T tokens, D head width. Padding never changes a result.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.models.manifest import Member
from core.models.syntax import syntax_sizes

MASKED = -1e4  # finite in half precision
_SYNTAX_WIDTH = 40


def positions_of(tokens: Tensor) -> Tensor:  # [1, T]
    return torch.arange(tokens.shape[1], device=tokens.device)[None]


def between(tokens: Tensor, first: Tensor, last: Tensor) -> Tensor:  # [N, T] of bool
    positions = positions_of(tokens)
    return (positions >= first[:, None]) & (positions <= last[:, None])


def mean_over(tokens: Tensor, chosen: Tensor) -> Tensor:  # [N, T, D], [N, T] -> [N, D]
    weights = chosen.to(tokens.dtype)
    return (weights[:, None] @ tokens)[:, 0] / weights.sum(1, keepdim=True).clamp(min=1)


def tokens_at(tokens: Tensor, positions: Tensor) -> Tensor:  # [N, T, D], [N, U] -> [N, U, D]
    rows = torch.arange(tokens.shape[0], device=tokens.device)[:, None] * tokens.shape[1]
    return functional.embedding(rows + positions, tokens.reshape(-1, tokens.shape[2]))


class BiLstm(nn.Module):
    """Each direction starts at the sequence's own end, without packing, which is slow on a CPU."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, width // 2, batch_first=True)
        self.backward = nn.LSTM(inputs, width // 2, batch_first=True)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:  # -> [N, T, width]
        positions, ends = positions_of(tokens), lengths[:, None]
        mirror = torch.where(positions < ends, ends - 1 - positions, positions)  # [N, T]
        backward = tokens_at(self.backward(tokens_at(tokens, mirror))[0], mirror)
        return torch.cat([self.onward(tokens)[0], backward], dim=-1)


class Reader(nn.Module):
    """Joins the encoder's features with the syntactic ones (H_syn) and reads them both ways."""

    def __init__(self, member: Member, dropout: float) -> None:
        super().__init__()
        width, sizes = member.design.width, syntax_sizes(member.design.syntax)
        self.syntax = nn.ModuleList(nn.Embedding(size, _SYNTAX_WIDTH) for size in sizes)
        self.from_encoder = nn.Linear(member.encoder.width, width)
        self.from_syntax = nn.Linear(len(sizes) * _SYNTAX_WIDTH, width, bias=False)
        self.lstm = BiLstm(width, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = ChannelDropout(dropout)

    def forward(self, features: Tensor, syntax: Tensor, lengths: Tensor) -> Tensor:  # -> [N, T, D]
        tags = torch.cat([table(syntax[..., i]) for i, table in enumerate(self.syntax)], dim=-1)
        tokens = self.from_encoder(self.dropout(features)) + self.from_syntax(self.dropout(tags))
        tokens = functional.gelu(tokens)
        read: Tensor = self.norm(tokens + 2 * self.lstm(self.dropout(tokens), lengths))
        return read

    def example(self) -> tuple[Tensor, Tensor, Tensor]:
        """Inputs with which to trace a stage for export."""
        syntax = torch.zeros(2, 5, len(self.syntax), dtype=torch.long)
        return torch.zeros(2, 5, self.from_encoder.in_features), syntax, torch.tensor([5, 4])


class ChannelDropout(nn.Dropout):
    """Drops the same channels at every token. It suits an LSTM and draws T times fewer numbers."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        return input * super().forward(torch.ones_like(input[:, :1]))


class ConditionalLayerNorm(nn.Module):
    """Equations 4 to 6: the condition sets the gain and the bias."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.gain_and_bias = nn.Linear(width, 2 * width)
        nn.init.zeros_(self.gain_and_bias.bias)

    def forward(self, tokens: Tensor, condition: Tensor) -> Tensor:  # [N, T, D], [N, D]
        gain, bias = self.gain_and_bias(condition)[:, None].chunk(2, dim=-1)
        conditioned: Tensor = self.norm(tokens) * (1 + gain) + bias
        return conditioned


class Concatenation(nn.Module):
    """What the paper's ablation puts in the place of conditional layer normalisation."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.join = nn.Linear(2 * width, width)

    def forward(self, tokens: Tensor, condition: Tensor) -> Tensor:  # [N, T, D], [N, D]
        joined: Tensor = self.join(torch.cat([tokens, condition[:, None].expand_as(tokens)], -1))
        return joined


class SelfAttention(nn.Module):
    """Equations 8 and 9: each token joined with what it attends to."""

    HEADS = 4

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.head_width = width // self.HEADS
        self.project = nn.Linear(width, 3 * width)
        self.join = nn.Linear(2 * width, width)
        self.dropout = ChannelDropout(dropout)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:  # -> [N, T, D]
        shape = (tokens.shape[0], tokens.shape[1], 3 * self.HEADS, self.head_width)
        queries, keys, values = self.project(tokens).view(shape).transpose(1, 2).chunk(3, dim=1)
        padding = (positions_of(tokens) >= lengths[:, None])[:, None, None]  # [N, 1, 1, T]
        # Spelled out, because on a CPU the fused kernel's backward pass is several times slower.
        scores = (queries / self.head_width**0.5) @ keys.transpose(2, 3) + padding * MASKED
        attended = scores.softmax(-1) @ values
        joined = torch.cat([tokens, attended.transpose(1, 2).flatten(2)], dim=-1)
        return functional.gelu(self.join(self.dropout(joined)))


class PairScores(nn.Module):
    """A score for every two tokens, aware of their distance through rotary positions."""

    WIDTH = 64

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 2 * self.WIDTH)

    def forward(self, tokens: Tensor) -> Tensor:  # [N, T, D] -> [N, T, T]
        half = self.WIDTH // 2
        speeds = 1000 ** -(torch.arange(half, device=tokens.device).float() / half)
        angles = positions_of(tokens)[..., None].float() * speeds  # [1, T, half]
        cos, sin = angles.cos(), angles.sin()
        a, b, c, d = self.project(tokens).chunk(4, dim=-1)
        queries = torch.cat([a * cos - b * sin, a * sin + b * cos], dim=-1)
        keys = torch.cat([c * cos - d * sin, c * sin + d * cos], dim=-1)
        scores: Tensor = queries @ keys.transpose(1, 2) / self.WIDTH**0.5
        return scores


class Pointers(nn.Module):
    """Equations 10, 11, 14 and 15, scored as whole spans.

    The log-odds of tokens i to j for role r are starts[i, r] + ends[j, r] + pairs[i, j], so a start
    is never matched with another span's end.
    """

    def __init__(self, width: int, roles: int) -> None:
        super().__init__()
        self.starts = nn.Linear(width, roles)
        self.ends = nn.Linear(width, roles)
        self.pairs = PairScores(width)
        for pointer in (self.starts, self.ends):
            nn.init.constant_(pointer.bias, -4)  # nearly every span is nothing

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.starts(tokens), self.ends(tokens), self.pairs(tokens)
