"""Fold width, case, quotes and script one character to one character, so offsets never move."""

import hashlib
import unicodedata
from functools import cache

import opencc

_MARKS = dict(zip("“”„‘’—–−‧•", '"""\'\'---··', strict=True))


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def simplified(character: str) -> str:
    """The Simplified form of one character, or the character itself."""
    if not character.isalpha():
        return character
    converted: str = _converter().convert(character)
    return converted if len(converted) == 1 else character


class _FoldingTable(dict[int, str]):
    """A `str.translate` table that fills itself as characters are met."""

    def __missing__(self, code_point: int) -> str:
        character = chr(code_point)
        folded = _MARKS.get(character) or unicodedata.normalize("NFKC", character).lower()
        # NFKC would turn the list mark ① and the exponent ² into digits of a neighbouring number.
        if len(folded) != 1 or unicodedata.category(character) == "No":
            folded = character
        self[code_point] = simplified(folded)
        return self[code_point]


_TABLE = _FoldingTable()


def fold(text: str) -> str:
    return text.translate(_TABLE)


def text_hash(text: str) -> int:
    """A 63-bit hash that is equal for texts which differ only in form or spacing."""
    digest = hashlib.blake2b("".join(fold(text).split()).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1
