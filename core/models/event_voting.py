"""Ask an event model's members about a batch. They vote with their log-odds, which are averaged."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from core.models.batch import Batch, LoadedMember
from core.models.manifest import Manifest
from core.models.tokens import SEPARATOR, Array, padded


def with_type_prefix(names: Sequence[str], texts: Sequence[str]) -> tuple[list[str], Array]:
    """The paper's encoder input, [CLS] name [SEP] text [SEP], and each name's length."""
    joined = [name + SEPARATOR + text for name, text in zip(names, texts, strict=True)]
    return joined, np.array(list(map(len, names)), dtype=np.int64)


class _Voter:
    def __init__(self, member: LoadedMember, manifest: Manifest, batch: Batch) -> None:
        self._member, self._batch = member, batch
        self._names = list(manifest.names.values())
        self._prefixed: dict[tuple[int, int], tuple[Array, Array]] = {}
        self.part = member.design.part
        if not member.design.type_prefix:
            self._tokens, self.type_odds, self._conditions = member.heads.run(
                "read", *batch.inputs(member)
            )

    def scores(self, stage: str, rows: Array, types: Array, *triggers: Array) -> list[Array]:
        if self._member.design.type_prefix:
            tokens, conditions = self._read_prefixed(rows, types)
        else:
            tokens, conditions = self._tokens[rows], self._conditions[types]
        return self._member.heads.run(
            stage, tokens, self._batch.lengths[rows], conditions, *triggers
        )

    def _read_prefixed(self, rows: Array, types: Array) -> tuple[Array, Array]:
        member, batch = self._member, self._batch
        pairs = list(zip(rows.tolist(), types.tolist(), strict=True))
        # Arguments are asked about only where triggers were, so the first call reads for both.
        if not self._prefixed:
            texts, name_lengths = with_type_prefix(
                [self._names[index] for index in types], [batch.texts[row] for row in rows]
            )
            inputs = (padded(member.encoder.encode(texts)), batch.syntax(member)[rows])
            read = member.heads.run("read_prefixed", *inputs, batch.lengths[rows], name_lengths)
            self._prefixed = dict(zip(pairs, zip(*read, strict=True), strict=True))
        tokens, conditions = zip(*(self._prefixed[pair] for pair in pairs), strict=True)
        return np.stack(tokens), np.stack(conditions)


class Jury:
    def __init__(self, members: Sequence[LoadedMember], manifest: Manifest, batch: Batch) -> None:
        kept = {key for member in members for key in member.keeps}
        self._voters = [_Voter(member, manifest, batch) for member in members]
        self._says = np.array(  # [voters, types]: who has a say on what
            [
                [key in member.keeps if member.keeps else key not in kept for key in manifest.types]
                for member in members
            ]
        )

    def _shares(self, *, without: str) -> list[tuple[_Voter, Array]]:
        """The voters that are not of one part, each with its share of each type's vote."""
        rows = [row for row, voter in enumerate(self._voters) if voter.part != without]
        shares = (self._says[rows] / self._says[rows].sum(0)).astype(np.float32)
        return [(self._voters[row], share) for row, share in zip(rows, shares, strict=True)]

    def type_odds(self) -> Array:  # [texts, types]
        votes = [voter.type_odds * share for voter, share in self._shares(without="spans")]
        return reduce(np.add, votes)

    def scores(self, stage: str, rows: Array, types: Array, *triggers: Array) -> list[Array]:
        """The outputs of the network's `triggers` or `arguments`, for these texts and types."""
        if len(self._voters) == 1:
            return self._voters[0].scores(stage, rows, types, *triggers)
        totals: list[Array] = []
        for voter, share in self._shares(without="types"):
            if len(own := np.flatnonzero(share[types])):
                votes = voter.scores(stage, *(part[own] for part in (rows, types, *triggers)))
                totals = totals or [np.zeros((len(rows), *v.shape[1:]), v.dtype) for v in votes]
                for total, vote in zip(totals, votes, strict=True):
                    total[own] += vote * share[types[own], None, None]
        return totals
