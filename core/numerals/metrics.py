"""The metrics of metrics.toml, and where a text mentions them."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from core.folding import fold
from core.numerals.expressions import DATE, TIME
from core.numerals.units import DURATIONS, PERCENT, TIMES, is_money
from core.spans import Span

_NOT_COUNTS = frozenset((PERCENT, TIMES, DATE, TIME, *DURATIONS.split()))
# 营收占比 and 获利能力 are other things than 营收 and 获利.
_SOMETHING_ELSE = r"(?!的?(?:占比|比重|比例|达成率|能力|结构|贡献|了结)|率)"


@dataclass(frozen=True)
class Metric:
    name: str
    measure: str
    multiple: str = ""
    timeless: bool = False
    per_share: bool = False
    headline: bool = False
    whole: bool = False

    def is_measured_in(self, unit: str) -> bool:
        if self.measure == "count":
            return unit not in _NOT_COUNTS and not is_money(unit)
        if self.measure == "money":
            return not unit or is_money(unit)
        return unit in ("", PERCENT if self.measure == "percent" else TIMES)


@cache
def _vocabulary() -> tuple[re.Pattern[str], dict[str, Metric]]:
    tables = tomllib.loads(files("core.numerals").joinpath("metrics.toml").read_text("utf-8"))
    metrics: dict[str, Metric] = {}
    patterns: dict[str, str] = {}
    for name, table in tables.items():
        spellings, joined = table.pop("spellings", []), table.pop("joined", False)
        for spelling in map(fold, [name, *spellings]):
            metrics[spelling] = Metric(name, **table)
            word = re.escape(spelling)
            whole = spelling.isascii() and not joined
            patterns[spelling] = rf"{word}(?<![a-wyz]{word})(?![a-z])" if whole else word
    longest_first = "|".join(patterns[word] for word in sorted(patterns, key=len, reverse=True))
    firsts = re.escape("".join(sorted({word[0] for word in patterns})))  # spares most characters
    return re.compile(rf"(?=[{firsts}])(?<!应[收付])(?>{longest_first}){_SOMETHING_ELSE}"), metrics


def metric_named(folded: str) -> Metric | None:
    return _vocabulary()[1].get(folded)


def mentions(folded: str) -> Iterator[tuple[Span, Metric]]:
    pattern, metrics = _vocabulary()
    for match in pattern.finditer(folded):
        yield Span(*match.span()), metrics[match[0]]
