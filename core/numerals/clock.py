"""Times of day."""

import re
from collections.abc import Iterator

from core.numerals.expressions import TIME, Expression, Value
from core.spans import Span

_SIGN = re.compile(r"[:时点]")
# Alone, 3点 is index points and 1:10 is a ratio.
_CLOCK = re.compile(
    r"(?:(?P<part>[上中下]午|凌晨|早上|晚[上间]|傍晚)\s?|(?<=日)\s?|(?<![\d:比例为按])(?=\d\d:))"
    r"(?P<hour>2[0-4]|[01]?\d)"
    r"(?::(?P<minute>[0-5]\d)(?::[0-5]\d)?(?![\d%])"
    r"|[时点](?:(?P<spoken>[0-5]?\d)分|(?P<half>半))?)"
)


def read_times(folded: str) -> Iterator[Expression]:
    for match in _CLOCK.finditer(folded) if _SIGN.search(folded) else ():
        hour = int(match["hour"])
        if match["part"] in ("下午", "晚上", "晚间", "傍晚") and hour < 12:
            hour += 12
        minute = 30 if match["half"] else int(match["minute"] or match["spoken"] or 0)
        span = Span(match.start("hour"), match.end())
        yield Expression(span, Value(f"{hour:02}:{minute:02}", unit=TIME), span)
