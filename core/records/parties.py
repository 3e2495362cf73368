"""Who is meant by 本公司, by 公司 and by a short name, in one document."""

import re
from bisect import bisect_right
from functools import cached_property

from core.documents import Document
from core.folding import fold
from core.labels import Task
from core.numerals.reading import folded_text
from core.records.definitions import definitions_in
from core.records.filer import HEAD, LISTED_AS, announcers, named_filer, subsidiary_filed_for
from core.records.names import (
    DESCRIPTION,
    RELATION,
    THE_FILER,
    is_organisation,
    is_person,
    name_from,
    name_key,
    same_name,
)
from core.spans import Span

_DIGEST = 20_000  # characters. What is longer is one company's filing
_FILER = re.compile(THE_FILER)
_RELATED = re.compile(rf"(?:{THE_FILER}|其)?{RELATION}(?:之一)?")
_UNNAMED = re.compile(
    rf"(?:该|上述|标的|目标|部分|多名|一家|两家|其他)+(?:公司|企业|资产|股权|股东)?|其|双方|对方|交易对方"
    rf"|[买卖甲乙]方|(?:招标|中标|质权|出质|转让|受让)[人方]|[原被]告|投资[者人]"
    rf"|.*关联[人方]|.{{1,4}}轮|银行|法院|集团|{_RELATED.pattern}"
)
_DESCRIBED = re.compile(rf"{DESCRIPTION}(?=\w{{2,6}}\Z)(?!.*(?:公司|中心|分厂))")
_ASIDE = re.compile(
    r" ?\((?:行情|[以下简][下称]|[\"「]|\d{4})"
)  # a quote, a short name or a ticker
_NOT_THE_FILER = re.compile(r"(?:[子孙母分该]|标的|目标|附属|有限|责任|项目|合资)\Z")


class Parties:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text

    @cached_property
    def _folded(self) -> str:
        return folded_text(self._text)

    @cached_property
    def _defined(self) -> dict[str, str]:
        return definitions_in(self._text)

    @cached_property
    def _defined_filer(self) -> str | None:
        return next(
            (full for short, full in self._defined.items() if _FILER.fullmatch(short)), None
        )

    @cached_property
    def filer(self) -> str | None:
        """The company whose document this is. A name in the text comes before a stock code."""
        given = self._document.company
        if given and not re.search(r"\d{4}", given):
            return given
        named = self._defined_filer or named_filer(self._document)
        return self._defined.get(fold(named), named) if named else given

    @cached_property
    def _speaker(self) -> str | None:
        return subsidiary_filed_for(self._document) or self.filer or self._first_named

    @cached_property
    def _announcers(self) -> list[Span]:
        own = self._document.company or self._defined_filer or len(self._text) > _DIGEST
        found = [] if own else sorted(announcers(self._folded))
        return found if len({name_key(one.of(self._text)) for one in found}) > 1 else []

    def _announcer_at(self, offset: int) -> str | None:
        place = bisect_right(self._announcers, offset, key=lambda span: span.start)
        return self.name(self._announcers[place - 1]) if place else None

    def filer_at(self, offset: int) -> str | None:
        return self._announcer_at(offset) or self.filer

    def speaker_at(self, offset: int) -> str | None:
        """Whom 公司 means here: the filer, or the subsidiary for which it files."""
        return self._announcer_at(offset) or self._speaker

    @cached_property
    def _labelled(self) -> set[str]:
        labels = self._document.labelling(Task.EVENTS).events
        return {one.span.of(self._folded) for event in labels for one in event.arguments}

    def knows(self, folded: str) -> bool:
        """Whether these words are a name that the document defines, or that a label marks."""
        return folded in self._defined or folded in self._labelled or self.is_filer(folded)

    @cached_property
    def _first_named(self) -> str | None:
        """In news that names no filer, 公司 is the company with which the story opens."""
        for passage in self._document.passages[:2]:
            for event in passage.labelling(Task.EVENTS).events:
                for one in event.arguments[:1]:
                    word = one.span.of(self._folded)
                    named = not re.search(rf"\d|^(?:{THE_FILER}|{_UNNAMED.pattern})$", word)
                    if named and one.span.start == passage.span.start and not is_person(word):
                        return one.span.of(self._text)
        return None

    def means_filer(self, span: Span) -> bool:
        """True of 公司, but not of the same letters in 子公司 or 公司控股股东."""
        return bool(
            _FILER.fullmatch(self._folded, *span)
            and not _NOT_THE_FILER.search(self._folded, max(span.start - 2, 0), span.start)
            and not _RELATED.match(self._folded, span.end)
        )

    def filer_word(self, trigger: Span) -> Span | None:
        """A 本公司 shortly before a trigger, or on the first line of its form."""
        start = self._folded.rfind("本公司", max(trigger.start - 40, 0), trigger.start)
        span = Span(start, start + 3)
        return span if start >= 0 and self.means_filer(span) else None

    def trimmed(self, span: Span) -> Span:
        """Without the description before it, if a label elsewhere marks the name alone."""
        word = span.of(self._folded)
        for skip in range(0 if word in self._labelled else len(word) - 3):
            if word[skip:] in self._labelled and is_organisation(word[skip:]):
                return Span(span.start + skip, span.end)
        return span

    def name(self, span: Span) -> str | None:
        """The party's fullest name. None if the words name nobody, as 该公司 does."""
        folded = self._folded
        if self.means_filer(span):
            return self.speaker_at(span.start)
        # In 公司全资子公司甲 it is 甲 that acts, whichever part of the phrase is marked.
        if span.of(folded) not in self._defined and (lead := _RELATED.match(folded, span.start)):
            rest = Span(lead.end(), span.end)
            named = rest if rest.end - rest.start > 1 else name_from(folded, lead.end())
            if not named or not re.match(
                r"(?![拟将已于与向的等及在因为减质股持部]|计划|提供)", named.of(folded)
            ):
                return None
            span = named
        elif (lead := _DESCRIBED.match(folded, *span)) and span.of(folded) not in self._defined:
            span = Span(lead.end(), span.end)
        if aside := _ASIDE.search(folded, span.start + 2, span.end):
            span = Span(span.start, aside.start())
        word = span.of(folded).strip('"「」 ')
        full = self._defined.get(word) or self._defined.get(word.removesuffix("公司"))
        if not full and (_UNNAMED.fullmatch(word) or _FILER.fullmatch(word) or len(word) < 2):
            return None
        name = full or " ".join(span.of(self._text).split())
        return max(name, self.filer or "", key=len) if name_key(name) in self._filer_keys else name

    @cached_property
    def _filer_keys(self) -> set[str]:
        """The filer's names: in the column, in full, and on the exchange."""
        listed = LISTED_AS.search(self._folded, 0, HEAD)
        full = self._defined_filer if self._speaker == self.filer else None
        names = (self.filer, full, listed and listed[1], listed and f"{listed[1]}股份")
        return {name_key(one) for one in names if one}

    @cached_property
    def _short_names(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for short, full in self._defined.items():
            if not _FILER.fullmatch(short):
                found.setdefault(full, []).append(short)
        return found

    def is_named_in(self, name: str, folded: str) -> bool:
        return any(one in folded for one in (name_key(name), *self._short_names.get(name, ())))

    def is_filer(self, name: str | None) -> bool:
        """Strictly: 青岚科技集团 is the parent of 青岚科技."""
        key = name_key(name or "")
        return bool(key) and (key in self._filer_keys or key == name_key(self._speaker or ""))

    def same(self, one: str, other: str) -> bool:
        filer = self._filer_keys
        return same_name(one, other) or (name_key(one) in filer and name_key(other) in filer)
