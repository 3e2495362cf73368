"""Ask an event model's members about a batch. They vote with their log-odds, which are averaged."""

from collections.abc import Sequence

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


def _mean(votes: Sequence[Array]) -> Array:
    return votes[0] if len(votes) == 1 else np.mean(votes, axis=0)


class Jury:
    def __init__(self, members: Sequence[LoadedMember], manifest: Manifest, batch: Batch) -> None:
        self._voters = [_Voter(member, manifest, batch) for member in members]

    def type_odds(self) -> Array:  # [texts, types]
        return _mean([voter.type_odds for voter in self._voters if voter.part != "spans"])

    def scores(self, stage: str, rows: Array, types: Array, *triggers: Array) -> list[Array]:
        """The outputs of the network's `triggers` or `arguments`, for these texts and types."""
        asked = [voter for voter in self._voters if voter.part != "types"]
        votes = [voter.scores(stage, rows, types, *triggers) for voter in asked]
        return [_mean(output) for output in zip(*votes, strict=True)]
