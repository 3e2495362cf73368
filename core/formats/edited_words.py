"""Find the span that a row of an edited export means."""

import math
import re
import unicodedata

from core.messages import FinSieveError
from core.spans import Span

_FIGURE = re.compile(r"[-+(¥￥$\s]*([\d,]*\.?\d+(?:E[-+]?\d+)?)\.?[\s)]*(%?)", re.IGNORECASE)
_DATE_LIKE = re.compile(r"\d[\d\s年月日时分秒/:.-]*")
_SAVED_DATE = re.compile(r"\d+[-/:月年].*|[A-Z][a-z]{2}-\d+")


def _numbers(word: str) -> list[float]:
    found = _FIGURE.fullmatch(unicodedata.normalize("NFKC", word))
    if not found:
        return []
    number = float(found[1].replace(",", ""))
    return [number, number / 100] if found[2] else [number]


def _same_figure(original: str, word: str) -> bool:
    """Excel saves 3.50 as 3.5, 007 as 7, 10% as 0.1 and a long number as 1.23457E+11."""
    tolerance = 1e-2 if "E" in word.upper() else 1e-14
    return any(
        math.isclose(one, other, rel_tol=tolerance)
        for one in _numbers(original)
        for other in _numbers(word)[:1]
    )


def _occurrences(text: str, word: str, within: Span) -> list[Span]:
    """Never a part of a longer number."""
    pattern = (
        r"(?<![\d.])" * word[0].isdigit() + re.escape(word) + r"(?!\.?\d)" * word[-1].isdigit()
    )
    return [Span(*found.span()) for found in re.compile(pattern).finditer(text, *within)]


def locate(text: str, word: str, given: Span | None, sentence: str) -> Span:
    """The word decides. Offsets choose between its occurrences, or stand in for a missing word."""
    original = given.of(text) if given else ""
    if (
        given
        and original
        and (word.split() in ([], original.split()) or _same_figure(original, word))
    ):
        return given
    if not (word := word.strip()):
        raise FinSieveError("This row needs a word, or offsets within the text.")
    everywhere = Span(0, len(text))
    start = text.find(sentence) if sentence else -1
    near = _occurrences(
        text, word, Span(start, start + len(sentence)) if start >= 0 else everywhere
    )
    if not near and given and _DATE_LIKE.fullmatch(original) and _SAVED_DATE.fullmatch(word):
        return given  # Excel saves a date in a spelling of its own
    anywhere = _occurrences(text, word, everywhere)
    found = [one for one in anywhere if given and one.overlaps(given)][:1] or near or anywhere
    if not found:
        raise FinSieveError("“{word}” is not in this document. Copy it exactly.", word=word)
    if len(found) > 1:
        raise FinSieveError(
            "“{word}” occurs more than once. Give the offset at which it starts: {offsets}.",
            word=word,
            offsets=", ".join(str(one.start) for one in found[:10]),
        )
    return found[0]
