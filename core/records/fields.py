"""Values that a label announces: 质权人:甲银行 in a form, 交易作价6亿元 in a sentence."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from core.numerals.units import CURRENCIES, SCALE, any_of
from core.records.names import RELATION, THE_FILER, name_from
from core.records.wording import FIGURES, Wording
from core.spans import Span

_CURRENCY = any_of(CURRENCIES)
_NUMBER = r"(?:不[超低][过于]?)?\d(?:[\d,.]*\d)?"
DAY = r"(?<!\d)(?:(?:民国)?\d{2,4} ?[年/.-] ?\d\d? ?[月/.-] ?\d\d?日?|\d\d?月\d\d?日)"
_MONEY = (
    rf"(?:不[超低][过于]?)?(?:(?:{_CURRENCY}) ?)?\[?{_NUMBER}\]?"
    rf"(?: ?{SCALE})?(?: ?(?:{_CURRENCY}))?"
)
VALUES = {
    "money": rf"(?>{_MONEY})(?![%股/])",
    "number": rf"(?>{_NUMBER}(?: ?{SCALE})?(?: ?股)?)(?![%元])",
    "proportion": rf"{_NUMBER} ?%?",
    "own": rf"{_NUMBER} ?%?",
    "date": DAY,
}
_PATTERNS = {slot: re.compile(pattern) for slot, pattern in VALUES.items()}
_BRACKETS = r"(?: ?\([^()\n]{1,60}\))*"
_LINK = r"(?:[为是约达计近超逾]|高达|合计|共计|总计|确定|暂定|初步|预计|应|更正|[ 的])*"
_LEAD = re.compile(rf"(?:{THE_FILER})?{RELATION}")
_NOBODY = re.compile(r"不适用|无|n/?a\b|否|合 ?计|[小总]计|非关系人|自然人|-")
_NEXT_NAME = re.compile(r"(?:\([^()]*\))?、")
_SHARES_OF = re.compile(r"之?(?:普通股|特别股|股权)")


class Field(NamedTuple):
    slot: str
    label: Span
    value: Span
    in_form: bool  # it has a colon, or is a table's cell


@cache
def _labels(own: Wording) -> re.Pattern[str]:
    named = "|".join(f"(?P<{slot}>{label})" for slot, label in own.labels.items()) or "(?!)"
    return re.compile(rf"(?:{named}){_BRACKETS}(?: ?:\s*)?{_LINK}")


def values_at(folded: str, start: int, slot: str) -> Iterator[Span]:
    """A figure, or each name of a list."""
    if slot in FIGURES:
        if found := _PATTERNS[slot].match(folded, start):
            yield Span(*found.span())
        return
    while not _NOBODY.match(folded, start):
        lead = _LEAD.match(folded, start)
        if not (name := name_from(folded, lead.end() if lead else start)):
            return
        shares = _SHARES_OF.search(folded, *name)
        yield Span(name.start, shares.start()) if shares and "投资" not in name.of(folded) else name
        if not (following := _NEXT_NAME.match(folded, name.end)):
            return
        start = following.end()


def fields_in(folded: str, within: Span, own: Wording) -> Iterator[Field]:
    for found in _labels(own).finditer(folded, *within):
        slot = str(found.lastgroup)
        link = folded[found.end(slot) : found.end()]
        # In a sentence a name follows 为 or 是; a label that is a value has no value of its own.
        if slot in FIGURES or re.search("[:为是]", link):
            if ":" in link and re.match(
                r"[^\s:,。;/|]{2,16}:", folded[found.end() : found.end() + 17]
            ):
                continue
            for value in values_at(folded, found.end(), slot):
                yield Field(slot, Span(*found.span(slot)), value, ":" in link)


def table_rows(folded: str, own: Wording) -> Iterator[list[Field]]:
    """The fields of each row of the tables whose cells are parted by tabs."""
    for table in re.finditer(r"(?m)(?:^.*\t.*\n?){2,}", folded):
        head, *rows = (
            [
                Span(*cell.span(1))
                for cell in re.compile(r"([^\t]*)\t?").finditer(folded, *line.span())
            ]
            for line in re.compile(r"[^\r\n]+").finditer(folded, *table.span())
        )
        headings = [_labels(own).fullmatch(folded, *cell) for cell in head]
        for row in rows:
            if len(row) == len(head):
                yield [
                    Field(str(heading.lastgroup), label, value, True)
                    for heading, label, cell in zip(headings, head, row, strict=True)
                    if heading and cell.end > cell.start
                    for value in values_at(folded, cell.start, str(heading.lastgroup))
                ]
