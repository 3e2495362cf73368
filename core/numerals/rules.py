"""The knowledge rules, which settle the rare categories and plain dates without the model."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from core.numerals.date_forms import Certainty
from core.numerals.expressions import DATE, TIME, index_at
from core.numerals.reading import expressions_in, folded_text, is_within
from core.spans import Span

_REACH = 24


@dataclass(frozen=True)
class Rule:
    name: str
    category: str
    before: re.Pattern[str]
    after: re.Pattern[str]
    within: str | None  # the unit that the numeral's expression must have

    def matches(self, folded: str, span: Span) -> bool:
        # `before` sees either sign, though only the minus is part of the numeral.
        start = span.start + folded.startswith("-", span.start)
        return bool(
            self.after.match(folded, span.end)
            and self.before.search(folded, max(0, start - _REACH), start)
        )


@cache
def rules() -> tuple[Rule, ...]:
    data = tomllib.loads(files("core.numerals").joinpath("rules.toml").read_text("utf-8"))

    def expanded(pattern: str) -> str:
        return re.sub(r"\{([a-z_]+)\}", lambda name: data["fragments"][name[1]], pattern)

    return tuple(
        Rule(
            name=rule["name"],
            category=rule["category"],
            before=re.compile(rf"(?:{expanded(rule['before'])})\Z"),
            after=re.compile(expanded(rule["after"])),
            within=rule.get("within"),
        )
        for rule in data["rule"]
    )


def matching_rule(text: str, span: Span) -> Rule | None:
    if not is_within(text, span):
        return None
    expressions = expressions_in(text, Certainty.SURE)
    index = index_at(expressions, span)
    unit = None if index is None else expressions[index].value.unit
    if index is not None and unit not in (DATE, TIME):
        span = expressions[index].group
    folded = folded_text(text)
    fitting = (rule for rule in rules() if rule.within in (None, unit))
    return next((rule for rule in fitting if rule.matches(folded, span)), None)
