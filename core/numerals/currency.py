"""Which currency a text means by a bare 元."""

import re
from functools import cache, lru_cache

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
    found = _NAMED.findall(fold(text)) if "币" in text or "幣" in text else []
    named = {CURRENCIES[before or after] for before, after in found}
    if named:
        return named.pop() if len(named) == 1 else YUAN
    return "CNY" if _evidently_simplified(text) else YUAN


def _evidently_simplified(text: str) -> bool:
    scripts = list(map(_script, set(text)))
    return scripts.count("simplified") > 3 * scripts.count("traditional")


@cache
def _script(character: str) -> str:
    """Each script's legacy encoding lacks the characters that only the other script writes."""
    if not "\u4e00" <= character <= "\u9fff":
        return ""
    in_traditional = character.encode("big5", "ignore") and character not in _ALSO_SIMPLIFIED
    if character.encode("gb2312", "ignore"):
        return "" if in_traditional else "simplified"
    return "traditional" if in_traditional else ""
