"""Syntactic features of each character: its place in its word, and the word's part of speech."""

import numpy as np
import rjieba
from numpy.typing import NDArray

# Stored models index these, so add to the end only. Feature 0 is padding.
_TAGS = ("x", "n", "nr", "ns", "nt", "nz", "v", "vn", "m", "q", "t", "p", "c", "d", "a", "r", "u")
_TAG_IDS = {tag: index for index, tag in enumerate(_TAGS, 1)}
_ALONE, _FIRST, _INSIDE, _LAST = 1, 2, 3, 4

SYNTAX_SIZES = (_LAST + 1, len(_TAGS) + 1)


def syntax_features(folded: str) -> NDArray[np.int64]:  # [characters, 2]
    rows = []
    for word, tag in rjieba.tag(folded):
        tag_id = _TAG_IDS.get(tag) or _TAG_IDS.get(tag[0], 1)
        places = [_ALONE] if len(word) == 1 else [_FIRST, *[_INSIDE] * (len(word) - 2), _LAST]
        rows += [(place, tag_id) for place in places]
    return np.array(rows, dtype=np.int64)
