"""HTML, and Markdown by way of it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from core.documents import Document
from core.formats import limits
from core.formats.prose import Line, plain_lines, prose_document, row_lines
from core.formats.source import Reading, Source
from core.wrapping import joint, may_continue

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_NOT_CONTENT = (
    "head, script, style, noscript, template, nav, footer, svg, select, button, iframe, rt, rp,"
    " [hidden], [role=navigation], [style*='display:none'], [style*='display: none']"
)
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "body",
        "caption",
        "center",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "table",
        "td",
        "th",
        "tr",
        "ul",
    ]
)
_BREAK = "\0"  # a <br>, while the white space around it is collapsed; the parser lets none through
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n(?:[ -]+ .*\n)*)+---\r?\n")


def read_html(source: Source, reading: Reading) -> list[Document]:
    return [_document(source.decoded(reading.encoding), source.name)]


def read_markdown(source: Source, reading: Reading) -> list[Document]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", source.decoded(reading.encoding))
    # The star of *ST康美, or of 3*5, opens no emphasis.
    text = re.sub(r"\*(?=ST)|(?<=\d)\*(?=\d)", r"\\*", text)
    html = MarkdownIt("commonmark", {"breaks": True}).enable("table").render(text)
    # CommonMark leaves the stars of **要点：**正文 in place, for want of a space after them.
    return [_document(re.sub(r"\*\*([^*\n]+)\*\*", r"\1", html), source.name)]


def _document(html: str, name: str) -> Document:
    from selectolax.lexbor import LexborHTMLParser

    depth = 0  # counted first, since the parser's time grows with its square
    for tag in re.finditer(r"(?i)<(/?)(?:div|table|ul|ol|dl|section|blockquote)\b", html):
        depth = max(0, depth + (-1 if tag[1] else 1))
        if depth > limits.MARKUP_DEPTH:
            raise limits.too_deep(limits.MARKUP_DEPTH).at(name)
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_NOT_CONTENT)):
        node.decompose(recursive=False)
    return prose_document(_lines(tree.body) if tree.body else [], name)


def _collapsed(text: str) -> str:
    """A line end in the source is no space in Chinese."""
    lines = []
    for line in text.split(_BREAK):
        pieces = [piece for part in line.split("\n") if (piece := part.strip(" \t\r"))]
        joined = "".join(
            piece + (" " if piece[-1].isdigit() and after[:1].isdigit() else joint(piece, after))
            for piece, after in zip(pieces, [*pieces[1:], ""], strict=False)
        )
        lines.append(re.sub(r"[ \t]+", " ", joined).replace("\xa0", " ").strip())
    return "\n".join(lines).strip()


def _walk(root: "LexborNode", *, rows: bool) -> Iterator["str | LexborNode | None"]:
    """Text, None at the edge of a block, and whole the nodes that need reading as one."""
    waiting: list[LexborNode | None] = [root]
    while waiting:
        node = waiting.pop()
        if node is None:
            yield None
        elif node.tag == "-text":
            yield node.text_content or ""
        elif node.tag == "br":
            yield _BREAK
        elif rows and (node.tag == "pre" or (node.tag == "tr" and not node.css_first("table"))):
            yield None
            yield node
        else:
            edge = [None] if node.tag in _BLOCKS else []
            waiting += [*edge, *reversed(list(node.iter(include_text=True))), *edge]


def _cell(node: "LexborNode") -> str:
    parts = (part if isinstance(part, str) else _BREAK for part in _walk(node, rows=False))
    return re.sub(r"\n+", "\n", _collapsed("".join(parts)))


def _lines(body: "LexborNode") -> list[Line]:
    lines: list[Line] = []
    pieces: list[str] = []
    # The exchanges' PDF converter leaves these, and cuts paragraphs in two at page ends.
    converted = body.css_first("hidden, div[type=pdf]") is not None
    for part in _walk(body, rows=True):
        if isinstance(part, str):
            pieces.append(part)
            continue
        if part is None:
            found, pieces = plain_lines(_collapsed("".join(pieces))), []
        elif part.tag == "tr":
            found = row_lines([_cell(cell) for cell in part.iter() if cell.tag in ("td", "th")])
        else:
            found = plain_lines(part.text())
        if found := [line for line in found if line.text.strip()]:
            if converted and lines and not (lines[-1].tabular or found[0].tabular):
                last = lines[-1].text
                lines[-1].wrapped = "，" in last and may_continue(last, found[0].text)
            lines += found
    return lines
