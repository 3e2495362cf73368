"""One document as records read it: its sentences, its names and its figures."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

from core.documents import Document
from core.numerals.reading import folded_text
from core.numerals.values import Value
from core.passages import split_passages
from core.records.figures import same_figure, value_at, with_year
from core.records.parties import Parties
from core.schema import Schema, ValueKind
from core.spans import Span

CORRECTING = re.compile(r"更正|勘误|有误|误植|原(?:公告|披露).*应为")
_BEFORE_AND_AFTER = re.compile(
    r"(?:更正前|原(?:公告|披露)(?:内容)?为?:|原文为?:)(?P<old>.{0,4000}?)(?:更正后|更正为|修改为)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Fact:
    span: Span | None  # None for the filer, where the text leaves it unsaid
    name: str | None = None
    value: Value | None = None
    role: str = ""  # as it was labelled
    party: bool = False
    assumed: bool = False  # to be the filer
    loose: bool = False  # a headline names the filer for what its subsidiary or its holder does

    def words(self, text: str) -> str:
        return self.span.of(text) if self.span else ""


class Reader:
    def __init__(self, document: Document, schema: Schema, currency: str | None) -> None:
        self.document, self.schema, self._currency = document, schema, currency
        self.text, self.folded = document.text, folded_text(document.text)
        self.parties = Parties(document)
        # A record in a competition's format is one passage, however many sentences it has.
        spans = [passage.span for passage in document.passages]
        self.sentences = (len(spans) == 1 and split_passages(self.text)) or spans
        self._starts = [span.start for span in self.sentences]

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def words(self, sentence: int) -> str:
        return self.sentences[sentence].of(self.folded)

    def is_headline(self, sentence: int) -> bool:
        return sentence == 0 and len(self.sentences) > 1 and not self.words(0).endswith("。")

    def fact(self, span: Span, holds: ValueKind, *, party: bool, role: str = "") -> Fact:
        value = value_at(self.text, span, holds, self._currency)
        if value and isinstance(value.value, str) and self.document.date and not value.end:
            value = replace(value, value=with_year(value.value, self.document.date))
        return Fact(span, self.parties.name(span) if party else None, value, role, party)

    def alike(self, one: Fact, other: Fact) -> bool:
        if one.name and other.name:
            return self.parties.same(one.name, other.name)
        if one.value and other.value:
            return same_figure(one.value, other.value)
        return bool(one.span and one.words(self.folded) == other.words(self.folded))

    @cached_property
    def _replaced(self) -> list[Span]:
        return [Span(*found.span("old")) for found in _BEFORE_AND_AFTER.finditer(self.folded)]

    def version(self, span: Span, sentence: int) -> int:
        """-1 in the text that a correction replaces, 1 in the correction, and otherwise 0."""
        if any(old.contains(span) for old in self._replaced):
            return -1
        follows = self._replaced and span.start >= self._replaced[0].end
        return int(bool(follows or (sentence and CORRECTING.search(self.words(sentence)))))
