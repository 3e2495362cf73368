"""Syntactic features of each character, from the analyser that a model names.

An analyser is `jieba` (words and parts of speech), `none`, or the folder of an LTP model.
"""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import rjieba

from core.models.ltp_syntax import LTP_SIZES, LtpAnalyser
from core.models.tokens import Array, padded

# Stored models index these, so add to the end only. Feature 0 is padding.
_TAGS = ("x", "n", "nr", "ns", "nt", "nz", "v", "vn", "m", "q", "t", "p", "c", "d", "a", "r", "u")
_TAG_IDS = {tag: index for index, tag in enumerate(_TAGS, 1)}
_ALONE, _FIRST, _INSIDE, _LAST = 1, 2, 3, 4


def _jieba(folded: str) -> Array:
    rows = []
    for word, tag in rjieba.tag(folded):
        tag_id = _TAG_IDS.get(tag) or _TAG_IDS.get(tag[0], 1)
        places = [_ALONE] if len(word) == 1 else [_FIRST, *[_INSIDE] * (len(word) - 2), _LAST]
        rows += [(place, tag_id) for place in places]
    return np.array(rows, dtype=np.int64)


def _nothing(folded: str) -> Array:
    return np.zeros((len(folded), 2), dtype=np.int64)


_BUILT_IN = {"jieba": _jieba, "none": _nothing}


def syntax_sizes(analyser: str) -> Sequence[int]:
    """How many values each of an analyser's features has."""
    return (_LAST + 1, len(_TAGS) + 1) if analyser in _BUILT_IN else LTP_SIZES


@cache
def load_analyser(analyser: str) -> Callable[[str], Array]:
    return _BUILT_IN.get(analyser) or LtpAnalyser(Path(analyser)).features


def syntax_features(analyser: str, texts: Sequence[str]) -> Array:  # [texts, tokens, features]
    analyse = load_analyser(analyser)
    return np.pad(padded([analyse(text) for text in texts]), ((0, 0), (1, 1), (0, 0)))
