"""The short names that a document defines: in brackets (以下简称), or in a glossary (…指…)."""

import re
from collections.abc import Iterator
from functools import lru_cache

from core.numerals.reading import folded_text
from core.records.names import is_organisation, name_before, name_from

_BRACKET = re.compile(r"\((?:[^()\n]{0,30}?(?:简称|下称|以下称)为?:?|(?=[\"「]))([^()\n]{1,60})\)")
_QUOTED = re.compile(r"[\"「『']\s*([^\"「」『』']{1,20}?)\s*[\"」』']")
_BETWEEN_NAMES = re.compile(r"[/、,]|或")
_TICKER = re.compile(r"\([\w:,. ]*\d{4,6}[\w.]*\)\s*\Z")
_GLOSSARY = re.compile(r"^([^\s《]{2,40})[ \t]+指[ \t]+", re.MULTILINE)


def _in_brackets(text: str, folded: str) -> Iterator[tuple[str, str]]:
    for found in _BRACKET.finditer(folded):
        shorts = _QUOTED.findall(found[1]) or _BETWEEN_NAMES.split(found[1])
        ticker = _TICKER.search(folded, max(found.start() - 30, 0), found.start())
        end = (ticker or found).start()
        if full := name_before(folded, end - folded.endswith(" ", 0, end), shorts[0]):
            yield from ((short.strip(), full.of(text)) for short in shorts)


def _in_glossary(text: str, folded: str) -> Iterator[tuple[str, str]]:
    for found in _GLOSSARY.finditer(folded):
        full = name_from(folded, found.end())
        if full and (is_organisation(full.of(folded)) or full.of(folded)[-1] in "院所会"):
            yield from ((short, full.of(text)) for short in _BETWEEN_NAMES.split(found[1]))


@lru_cache(maxsize=16)
def definitions_in(text: str) -> dict[str, str]:
    """Full names as they are written, by folded short name. The first definition holds."""
    folded, defined = folded_text(text), dict[str, str]()
    for short, full in (*_in_glossary(text, folded), *_in_brackets(text, folded)):
        defined.setdefault(short, full)
    return defined
