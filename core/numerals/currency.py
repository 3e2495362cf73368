"""Which currency a text means by a bare 元."""

import re
from functools import lru_cache

from core.folding import fold
from core.numerals.units import CURRENCIES, SCALE, YUAN

# A name counts where it denominates 元 or heads a table; 人民币贬值 says nothing of the accounts.
_NAMED = re.compile(
    rf"(人民币|台币)(?:[\s:)]{{0,3}}(?:不[超低少][过于]|约)?[\d,.\s]{{0,24}}{SCALE}?\s?元|计价|列示)"
    r"|(?:元[\s(]{0,2}|(?:单位|币别|币种)\s?[:为]\s?)新?(人民币|台币)"
)
# Big5 holds these as rare characters, but in financial text they are Simplified.
_ALSO_SIMPLIFIED = "万与价并"


@lru_cache(maxsize=16)
def currency_of_yuan(text: str) -> str:
    """An ISO code, or 元 where the text does not settle it."""
    named = {CURRENCIES[before or after] for before, after in _NAMED.findall(fold(text))}
    if named:
        return named.pop() if len(named) == 1 else YUAN
    return "CNY" if _evidently_simplified(text) else YUAN


def _evidently_simplified(text: str) -> bool:
    # Each script's legacy encoding lacks the characters that only the other script writes.
    simplified = traditional = 0
    for character in set(text):
        if "\u4e00" <= character <= "\u9fff":
            in_simplified = bool(character.encode("gb2312", "ignore"))
            in_traditional = bool(character.encode("big5", "ignore"))
            simplified += in_simplified and (not in_traditional or character in _ALSO_SIMPLIFIED)
            traditional += in_traditional and not in_simplified
    return simplified > 3 * traditional
