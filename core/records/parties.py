"""Who is meant by 本公司, by 公司 and by a short name, in one document."""

import re
from functools import cached_property

from core.documents import Document
from core.folding import fold
from core.formats.columns import is_title
from core.labels import Task
from core.numerals.reading import folded_text
from core.records.definitions import definitions_in
from core.records.names import (
    LEGAL_FORM,
    RELATION,
    THE_FILER,
    is_person,
    name_from,
    name_key,
    same_name,
)
from core.spans import Span

_HEAD = 400  # characters in which a document says whose it is
_SHORT = r"(?:s?\*?st)?[^\W\d]{2,8}?(?:-ky)?"
_TICKER = r"\([\w:,. ]*\d{4,6}[\w.]*\)"
_DAY = r"(?:\d{4}年)?(?:\d+月)?(?:\d+|[今昨近])日|日前"
_LISTED_AS = re.compile(r"(?:证券|股票|公司)简称\s*:\s*([\w*]{2,10})")
_SAYS_WHOSE = [
    re.compile(pattern)
    for pattern in (
        rf"(?m)^\s*([\w()]{{2,30}}?(?:{LEGAL_FORM}))\s*(?:$|关于|第.+届|\d{{4}}年)",
        _LISTED_AS,
        rf"\A\s*(?!更正|原告|被告|公告|快讯|标题)({_SHORT})(?:{_TICKER})?(?::[^\n]{{6}}|关于)",
        rf"(?:^|[,。】\n])(?!根据|截至|据)({_SHORT})(?:{_TICKER})?(?:{_DAY})?(?:[晚早午]间?|盘后)?"
        r"(?:发布|披露|发)?(?:澄清)?(?:公告|宣布)",
        rf"(?:^|[,。】\n])({_SHORT}){_TICKER}",
    )
]
_ON_BEHALF = re.compile(
    rf"代(?:本公司)?{RELATION}[\s:-]*(.{{2,60}}?)\s*(?:公告|说明|发布|澄清|申报)"
)
_FILED_FOR = re.compile(r"公司名称:\s*(.{2,60})\s+\d\.与公司关系[^:\n]*:[^\n本]*子公司")
_FILER = re.compile(THE_FILER)
_RELATED = re.compile(rf"(?:{THE_FILER}|其)?{RELATION}(?:之一)?")
_UNNAMED = re.compile(
    rf"(?:该|上述|标的|目标|部分|多名|一家|两家|其他)+(?:公司|企业|资产|股权|股东)?|其|双方|对方|交易对方"
    rf"|[买卖甲乙]方|[原被]告|投资[者人]|.*关联[人方]|银行|法院|集团|{_RELATED.pattern}"
)
_NOT_THE_FILER = re.compile(r"(?:[子孙母分该]|标的|目标|附属|有限|责任|项目|合资)\Z")


def title_of(document: Document) -> str:
    """From the table's title column, on one line."""
    cells = (str(cell or "") for name, cell in document.columns.items() if is_title(name))
    return re.sub(r"[\r\n]+", "", next(cells, ""))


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
    def _named_filer(self) -> str | None:
        """As the text or its title names it."""
        if full := next((v for k, v in self._defined.items() if _FILER.fullmatch(k)), None):
            return full
        heads = [(one, fold(one)) for one in (title_of(self._document), self._text[:_HEAD])]
        for pattern in _SAYS_WHOSE:
            for head, folded in heads:
                found = pattern.search(folded)
                if found and not re.search(rf"^(?:{THE_FILER})|^代|{RELATION}|{_DAY}", found[1]):
                    return self._defined.get(found[1]) or head[slice(*found.span(1))]
        return None

    @cached_property
    def filer(self) -> str | None:
        """The company whose document this is. A name in the text comes before a stock code."""
        given = self._document.company
        return given if given and not re.search(r"\d{4}", given) else self._named_filer or given

    @cached_property
    def speaker(self) -> str | None:
        """The filer, or the subsidiary for which it files (代子公司…公告)."""
        for text, pattern in ((title_of(self._document), _ON_BEHALF), (self._text, _FILED_FOR)):
            if found := pattern.search(fold(text[:_HEAD])):
                return text[slice(*found.span(1))].strip()
        return self.filer or self._first_named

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

    def stands_for_name(self, span: Span) -> bool:
        return self.means_filer(span) or (
            span.of(self._folded) in self._defined and not _FILER.fullmatch(self._folded, *span)
        )

    def name(self, span: Span) -> str | None:
        """The party's fullest name. None if the words name nobody, as 该公司 does."""
        folded = self._folded
        if self.means_filer(span):
            return self.speaker
        # In 公司全资子公司甲 it is 甲 that acts, whichever part of the phrase is marked.
        if span.of(folded) not in self._defined and (lead := _RELATED.match(folded, span.start)):
            rest = Span(lead.end(), span.end)
            named = rest if rest.end - rest.start > 1 else name_from(folded, lead.end())
            if not named or not re.match(
                r"(?![拟将已于与向的等及在因为减质股持部]|计划|提供)", named.of(folded)
            ):
                return None
            span = named
        word = span.of(folded).strip('"「」 ')
        full = self._defined.get(word) or self._defined.get(word.removesuffix("公司"))
        if not full and (_UNNAMED.fullmatch(word) or _FILER.fullmatch(word) or len(word) < 2):
            return None
        return full or " ".join(span.of(self._text).split())

    @cached_property
    def _filer_keys(self) -> set[str]:
        """The filer's names: in the column, in full, and on the exchange."""
        listed = _LISTED_AS.search(self._folded, 0, _HEAD)
        defined = (full for short, full in self._defined.items() if _FILER.fullmatch(short))
        full = next(defined, None) if self.speaker == self.filer else None
        names = (self.filer, full, listed and listed[1], listed and f"{listed[1]}股份")
        return {name_key(one) for one in names if one}

    def same(self, one: str, other: str) -> bool:
        return same_name(one, other) or {name_key(one), name_key(other)} <= self._filer_keys
