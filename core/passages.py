"""Split a document into passages of about a sentence."""

import re

from core.spans import Span

# A full stop inside a short quotation, title or bracket ends nothing. The ASCII point never ends
# a sentence: it is a decimal point or follows a list number.
_PASSAGE = re.compile(
    r"""(?:《[^》\r\n]{0,80}》|（[^）\r\n]{0,80}）|\([^)\r\n]{0,80}\)
        |“[^”\r\n]{0,80}(?<![。！？])”|「[^」\r\n]{0,80}(?<![。！？])」
        |[^。！？!?\r\n\u2028\u2029\f])+
        (?:[。！？!?]+[”’」』）)]*)?""",
    re.VERBOSE,
)


def split_passages(text: str) -> list[Span]:
    """Spans without their surrounding white space. Stretches with no letter or digit are left."""
    spans = []
    for match in _PASSAGE.finditer(text):
        found = match.group()
        if any(map(str.isalnum, found)):
            start = match.end() - len(found.lstrip())
            spans.append(Span(start, start + len(found.strip())))
    return spans
