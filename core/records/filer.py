"""Whose document this is, as its title or its text says."""

import re
from collections.abc import Iterator

from core.documents import Document
from core.folding import fold
from core.formats.columns import is_title
from core.records.names import ASIDE, LEGAL_FORM, NAME, RELATION, THE_FILER, is_organisation
from core.spans import Span

HEAD = 400  # characters in which a document says whose it is
LISTED_AS = re.compile(r"(?:证券|股票|公司)简称\s*:\s*([\w*]{2,10})")

_OPENING = r"(?:^|[,。:】丨|)\s]|(?<=\d)日(?:[晚早午]间?|盘后|消息)?|对此)(?:根?据)?"
_WHEN = (
    r" ?(?:于|在)?(?:(?:\d{4}年)?(?:\d+月)?(?:\d+|[今昨近])(?:\(\d+\))?[日天]"
    r"|日前|周[一二三四五六日]|[今昨])?"
    r"(?:[晚早午]间?|盘[前后]|[上下]午)?"
)
_ANNOUNCES = re.compile(
    rf"(?m){_OPENING}({NAME}){ASIDE}{_WHEN}(?:(?:对外|连续?)?(?:发布|披露|发出?|刊发)[^,。;\n]{{0,8}}?)?"
    r"(?:公告(?![显编日])|公布|宣布|重讯|澄清)"
)
_HEADLINE = re.compile(rf"(?m)^(?:原?标题: ?|【)?({NAME}){ASIDE}(?::[^\n]{{6}}|关于)")
_SAYS_WHOSE = (
    re.compile(rf"(?m)^\s*([\w()]{{2,30}}?(?:{LEGAL_FORM}))\s*(?:$|关于|第.+届|\d{{4}}年)"),
    LISTED_AS,
    re.compile(r"本资料由\s*(?:\(\w+\))?\s*\d{4}\s*(\S{2,20}?)\s*公司提供"),
    re.compile(r"\A\s*(?:公司|发言公司|company)(?:名称)?\s*[: ]\s*([^\s;/,]{2,30})"),
    re.compile(rf"\A\s*(?:原?标题: ?|【)?({NAME}){ASIDE}(?::[^\n]{{6}}|关于)"),
    _ANNOUNCES,
    re.compile(rf"(?m){_OPENING}({NAME})\([\w:,. ]*\d{{4,6}}[\w.]*\)"),
)
_NOBODY = re.compile(
    rf"^(?:{THE_FILER}|代|根?据|[晚早午]间|对此|重[大要]|更正|[原被]告|快讯|原?标题|来源|记者|[周年月日\d])"
    rf"|{RELATION}|(?:[讯网报]|法院|[监员]会|交易?所|发布|披露|晚)$"
)
_ON_BEHALF = re.compile(
    rf"代(?:本公司)?{RELATION}[\s:-]*(.{{2,60}}?)\s*(?:公告|说明|发布|澄清|申报)"
)
_FILED_FOR = re.compile(r"公司名称:\s*(.{2,60})\s+\d\.与公司关系[^:\n]*:[^\n本]*子公司")


def title_of(document: Document) -> str:
    """From the table's title column, on one line."""
    cells = (str(cell or "") for name, cell in document.columns.items() if is_title(name))
    return re.sub(r"[\r\n]+", "", next(cells, ""))


def named_filer(document: Document) -> str | None:
    heads = [(one, fold(one)) for one in (title_of(document), document.text[:HEAD])]
    for pattern in _SAYS_WHOSE:
        for head, folded in heads:
            for found in pattern.finditer(folded):
                if not _NOBODY.search(found[1]):
                    return head[slice(*found.span(1))]
    return None


def subsidiary_filed_for(document: Document) -> str | None:
    """As in 代子公司…公告, where 本公司 is the subsidiary."""
    title, body = title_of(document), document.text
    for text, pattern in ((title, _ON_BEHALF), (body[:120], _ON_BEHALF), (body, _FILED_FOR)):
        if found := pattern.search(fold(text[:HEAD])):
            return text[slice(*found.span(1))].strip()
    return None


def announcers(folded: str) -> Iterator[Span]:
    """In a digest of announcements, each item has its own 公司."""
    for pattern in (_ANNOUNCES, _HEADLINE):
        for found in pattern.finditer(folded):
            listed = folded.startswith("(", found.end(1)) or is_organisation(found[1])
            if listed and not _NOBODY.search(found[1]):
                yield Span(*found.span(1))
