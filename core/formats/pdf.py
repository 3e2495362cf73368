"""PDF: drop running headers and footers, rejoin wrapped lines, and mark the rows of tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from core.documents import Document
from core.forecasts.cover import read_cover
from core.formats.pdf_lines import Placed, placed_lines
from core.formats.prose import Line, prose_document
from core.formats.source import Reading, Source
from core.messages import FinSieveError
from core.wrapping import is_field, is_number, is_tabular, may_continue, must_continue, starts_item

_MARGIN = 0.15  # of the page's height, at its head and its foot
_NEIGHBOURS = 4  # lines on either side, which show where a column ends
_PAGE_NUMBER = re.compile(r"[-—–\s]*\d{1,3}[-—–\s]*|第\s*\d+\s*[页頁].{0,12}|\d{1,3}\s*/\s*\d{1,3}")


def read_pdf(source: Source, reading: Reading) -> list[Document]:
    printed = placed_lines(source)
    bodies = _without_furniture(printed)
    pages = [_figures_in_place(list(_upright(page))) for page in bodies]
    if not any(character.isalpha() for page in pages for one in page for character in one.text):
        raise FinSieveError(
            "{file} has no text: it is probably scanned. Run OCR on it first.", file=source.name
        )
    placed = [one for page in pages for one in page]
    margin = Counter(round(one.right) for one in placed).most_common(1)[0]
    lines = [Line(one.text, one.page, _is_row(one)) for one in placed]
    for at, (one, following) in enumerate(pairwise(placed)):
        line, next_line = lines[at], lines[at + 1]
        if line.tabular or following.downwards or (next_line.tabular and "\t" in following.text):
            continue
        near = placed[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        if _wraps(one, following, pages[one.page - 1], near, margin[0] if margin[1] > 3 else None):
            line.wrapped, next_line.tabular = True, False
    running = [Line(one.text, 1) for one in printed[0] if one not in bodies[0]]
    return [_with_cover(prose_document(lines, source.name), running, lines)]


def _with_cover(document: Document, running: list[Line], lines: list[Line]) -> Document:
    """A broker's report may name its company, broker or date only in a running header."""
    cover = read_cover(document)
    if not running or not cover.research:
        return document
    whole = prose_document([*running, *lines], document.source)
    return document if read_cover(whole) == cover else whole


def _upright(page: list[Placed]) -> Iterator[Placed]:
    """Words that are set downwards, as in a chart's boxes, come a character a line."""
    for single, run in groupby(page, key=lambda line: len(line.text) == 1 and line.text.isalpha()):
        lines = list(run)
        if single and len(lines) > 1:
            yield replace(lines[0], text="".join(line.text for line in lines), downwards=True)
        else:
            yield from lines


def _figures_in_place(page: list[Placed]) -> list[Placed]:
    """A chart or a sidebar is often drawn last, which would cut the sentence at the page's foot."""
    foot = min(range(len(page)), key=lambda at: (round(page[at].bottom), -at), default=0)
    body, figure = page[: foot + 1], page[foot + 1 :]
    if not figure or any("。" in line.text for line in figure):
        return page
    if any("，" in line.text for line in figure):  # a title or a sidebar, if not the next column
        beside = all(line.left > page[foot].right for line in figure)
        if beside and not any("\t" in line.text for line in figure):
            return page
        ended = (at + 1 for at, line in enumerate(body) if line.text.endswith("。"))
        at = next(ended, len(body)) if page[0].page > 1 else 0
        return [*body[:at], *figure, *body[at:]]
    top = max(line.bottom for line in figure)
    at = next((at for at, line in enumerate(body) if line.bottom < top), len(body))
    return [*body[:at], *figure, *body[at:]]


def _is_row(line: Placed) -> bool:
    cells = line.text.split("\t")
    if "。" in line.text or "，" in line.text:
        return len(cells) > 2 and sum(map(is_number, cells)) > 1
    return line.downwards or is_tabular(line.text) or len(cells) > 2


def _fills_column(line: Placed, near: list[Placed]) -> bool:
    """Whether a line is as long as the prose around it, in a column narrower than its page."""
    own = [
        one
        for one in near
        if abs(one.left - line.left) < 3 * line.size and one.page == line.page and not _is_row(one)
    ]
    edge = max((one.right for one in own), default=line.right)
    flush = sum(one.right > edge - line.size for one in own)
    prose = sum("，" in one.text or "。" in one.text for one in own)
    return flush > 1 and prose > 1 and line.right > edge - line.size


def _wraps(
    line: Placed, following: Placed, page: list[Placed], near: list[Placed], margin: float | None
) -> bool:
    if not may_continue(line.text, following.text):
        return False
    if "\t" in line.text and "\t" in following.text and not re.search("[，。]", line.text):
        return False  # two fields of a sidebar
    drop = line.bottom - following.bottom
    if following.page == line.page and drop > 3.2 * line.size:
        return False
    if must_continue(line.text, following.text):
        return True
    # The column's right edge is where the lines that start where this one does end.
    rights = [one.right for one in page if abs(one.left - line.left) < 3 * line.size]
    reaches = line.right >= max(rights, default=0) - 2.5 * line.size
    at_margin = margin is not None and abs(line.right - margin) < 1.5 * line.size
    shared_edge = sum(abs(right - line.right) < line.size / 2 for right in rights) > 2
    in_sentence = "，" in line.text or "。" in line.text
    ragged = in_sentence and line.right - line.left >= 0.8 * (max(rights, default=0) - line.left)
    at_edge = reaches and (shared_edge or "。" in following.text)
    if not (at_margin or ragged or at_edge or _fills_column(line, near)):
        return False
    next_column = drop < 0 and following.page == line.page
    indent = following.left - line.left
    return (
        line.right - line.left > 10 * line.size
        and 0.75 * line.size <= following.size <= 1.34 * line.size
        and (
            indent < line.size * (4 if starts_item(line.text) else 1)
            or (next_column and in_sentence)
        )
        and (in_sentence or not is_field(following.text))
    )


def _signatures(line: Placed) -> set[tuple[bool, str]]:
    """What stays the same from page to page: the text, but for a number that counts the pages."""
    text = "".join(line.text.split())
    forms = [text] + [
        f"{text[: number.start()]}<{int(number[0]) - line.page}>{text[number.end() :]}"
        for number in re.finditer(r"\d{1,4}", text[:200])
        if "。" not in text
    ]
    return {(line.height_on_page > 0.5, form) for form in forms}


def _without_furniture(pages: list[list[Placed]]) -> list[list[Placed]]:
    def from_edges(page: list[Placed]) -> list[list[Placed]]:
        ordered = sorted(page, key=lambda line: line.bottom)
        foot = [line for line in ordered[:3] if line.height_on_page < _MARGIN]
        return [foot, [line for line in ordered[:-4:-1] if line.height_on_page > 1 - _MARGIN]]

    seen = Counter(
        signature
        for page in pages
        for signature in {s for edge in from_edges(page) for one in edge for s in _signatures(one)}
    )
    often = max(2, min(len(pages) / 3, 8))
    dropped = set()
    for page in pages:
        for edge in from_edges(page):
            for line in edge:  # inwards, as far as the first line of the body
                repeats = max(seen[signature] for signature in _signatures(line)) >= often
                if not repeats and not _PAGE_NUMBER.fullmatch(line.text):
                    break
                dropped.add(id(line))
    kept = [[line for line in page if id(line) not in dropped] for page in pages]
    return kept if any(kept) else pages
