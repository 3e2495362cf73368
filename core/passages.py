"""Split a document into passages of about a sentence."""

import re
from collections.abc import Iterator

from core.spans import Span
from core.wrapping import LIST_MARK

# A full stop inside a short quotation, title or bracket ends nothing, nor does the ? of a web
# address. The ASCII point ends no sentence here: it is a decimal point or follows a list number.
_SENTENCE = re.compile(
    r"""(?:[^。！？!?\r\n\u2028\u2029\f《（(“「]+
        |《[^》\r\n]{0,80}》|（[^）\r\n]{0,80}）|\([^)\r\n]{0,80}\)
        |“[^”\r\n]{0,80}(?<![。！？])”|「[^」\r\n]{0,80}(?<![。！？])」
        |[《（(“「]|(?<=[A-Za-z/])\?(?=[A-Za-z]))++
        (?:[。！？!?]+[”’」』）)]*)?""",
    re.VERBOSE,
)
_ITEM_END = re.compile(rf"[；;](?=\s*{LIST_MARK})")
_CLAUSE_END = re.compile(r"[；;]|(?<=[a-z]{3})\.(?= [A-Z])")
_LONG = 300  # characters, past which a sentence is cut at semicolons


def _cut(text: str, span: Span, ends: re.Pattern[str], at_least: int = 0) -> Iterator[Span]:
    start = span.start
    for match in ends.finditer(text, *span):
        if match.end() - start >= at_least:
            yield Span(start, match.end())
            start = match.end()
    yield Span(start, span.end)


def split_passages(text: str) -> list[Span]:
    """Spans without their surrounding white space. Stretches with no letter or digit are left."""
    spans = []
    for match in _SENTENCE.finditer(text):
        for item in _cut(text, Span(*match.span()), _ITEM_END):
            long = item.end - item.start > _LONG
            for span in _cut(text, item, _CLAUSE_END, _LONG // 3) if long else [item]:
                found = span.of(text)
                if any(map(str.isalnum, found)):
                    start = span.end - len(found.lstrip())
                    spans.append(Span(start, start + len(found.strip())))
    return spans
