"""The multi-task numeral classifier of Chen et al. (NTCIR-16 FinNum-3).

The context features are pooled from the encoder's output, whether that is a whole passage's or,
as in the paper, one numeral's own input.
Shapes: B texts, K numerals a text, T tokens, D head width.
"""

import torch
from torch import Tensor, nn

from core.labels import CATEGORIES
from core.models.manifest import Member
from core.models.networks.layers import MASKED, Reader, positions_of

_FARTHEST = 96


class NumeralNetwork(nn.Module):
    def __init__(self, member: Member, dropout: float = 0.0) -> None:
        super().__init__()
        width = member.design.width
        self.reads_following = member.design.context == "fcd2"
        self.reader = Reader(member, dropout)
        self.query = nn.Linear(width, width)
        self.nearness = nn.Embedding(_FARTHEST + 1, 1)
        nn.init.zeros_(self.nearness.weight)
        parts = 5 if self.reads_following else 4
        self.pooler = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(parts * width, width), nn.Tanh(), nn.Dropout(dropout)
        )
        self.category = nn.Linear(width, len(CATEGORIES))
        self.claim = nn.Sequential(nn.ReLU(), nn.Linear(width + len(CATEGORIES), 2))

    def classify(
        self, features: Tensor, syntax: Tensor, lengths: Tensor, places: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Category scores [B, K, 12] and claim scores [B, K, 2].

        `places` [B, K, 3] holds the first token of each numeral's sentence, then the numeral's own
        first and last.
        """
        tokens = self.reader(features, syntax, lengths)  # [B, T, D]
        sentence, first, last = places[..., 0:1], places[..., 1:2], places[..., 2:3]
        positions = positions_of(tokens)[None]  # [1, 1, T]

        def mean(start: Tensor, end: Tensor) -> Tensor:  # -> [B, K, D]
            chosen = (
                (positions >= start) & (positions <= end) & (positions < lengths[:, None, None])
            )
            weights = chosen.to(tokens.dtype)
            return torch.bmm(weights, tokens) / weights.sum(-1, keepdim=True).clamp(min=1)

        numeral = mean(first, last)
        around = mean(first - 2, last + 2)  # feature (b)
        attention = self.query(numeral) @ tokens.transpose(1, 2) / 16  # [B, K, T]
        attention = attention + self.nearness((first - positions).clamp(0, _FARTHEST))[..., 0]
        outside = (positions < sentence) | (positions > first)
        lead = attention.masked_fill(outside, MASKED).softmax(-1) @ tokens  # feature (c)
        parts = [numeral, around, lead, mean(first - 2, first - 1)]
        if self.reads_following:
            parts.append(mean(last + 1, last + 2))  # feature (a)
        pooled = self.pooler(torch.cat(parts, dim=-1))
        categories = self.category(pooled)
        return categories, self.claim(torch.cat([pooled, categories], dim=-1))

    def stage_examples(self) -> dict[str, tuple[Tensor, ...]]:
        """Inputs with which each stage is traced for export."""
        return {"classify": (*self.reader.example(), torch.ones(2, 4, 3, dtype=torch.long))}
