"""Order doubtful passages so that neither near-duplicates nor one type crowd a review."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

_ALIKE = 0.6  # the share of character pairs that near-duplicates have in common
_MEMORY = 6  # how many passages back a type still counts as just seen
_TIRING = 0.6  # what each of those leaves of a passage's doubt
_FIGURE = re.compile(r"[\d.,]+")


class Candidate(NamedTuple):
    id: int
    text: str
    kinds: frozenset[str]
    doubt: float | None


@lru_cache(maxsize=2048)
def _pairs(text: str) -> frozenset[str]:
    masked = _FIGURE.sub("0", text[:400])
    return frozenset(masked[index : index + 2] for index in range(len(masked)))


def _alike(first: str, second: str) -> bool:
    one, other = _pairs(first), _pairs(second)
    common = len(one & other)
    return common >= _ALIKE * (len(one) + len(other) - common)


class Variety:
    """Picks one passage after another, given those that the reviewer has just had."""

    def __init__(self, recent: Iterable[Candidate]) -> None:
        self._had = list(recent)
        self._picked: set[int] = set()
        self._repeats: set[int] = set()

    def _is_repeat(self, one: Candidate) -> bool:
        if one.id in self._repeats or any(_alike(one.text, had.text) for had in self._had):
            self._repeats.add(one.id)
        return one.id in self._repeats

    def _worth(self, one: Candidate) -> float:
        seen = sum(bool(one.kinds & had.kinds) for had in self._had[-_MEMORY:])
        return ((one.doubt or 0) + 0.01) * _TIRING**seen

    def pick(self, pool: Sequence[Candidate], *, by_doubt: bool = True) -> int | None:
        left = [one for one in pool if one.id not in self._picked]
        if not left:
            return None
        if by_doubt:
            left.sort(key=self._worth, reverse=True)
        best = next((one for one in left if not self._is_repeat(one)), left[0])
        self._picked.add(best.id)
        self._had.append(best)
        return best.id
