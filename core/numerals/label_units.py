"""The unit that a label gives to the bare figures after it, as in 限額(仟元):90,000."""

import re
from typing import NamedTuple

from core.numerals.units import CURRENCIES, LATIN_POWERS, SCALE, UNIT, UNITS, YUAN, any_of, power_of

_CURRENCY = any_of(word for word in CURRENCIES if word not in "元圆")
_STATED = re.compile(
    rf"(?:单位:?)?(?P<currency>{_CURRENCY})?,?"
    rf"(?P<scale>{SCALE}|{any_of(LATIN_POWERS)})?(?P<unit>{UNIT})?,?"
    rf"(?P<currency_after>{_CURRENCY})?(?:/[^\W\d]{{1,3}})?"
)
_LABEL = re.compile(
    r"(?:[(【\[](?P<bracketed>[^()【\[]{1,16})[)】\]](?:\(注\d?\))?\s{0,8}(?::|为)?"
    r"|(?P<plain>(?:新?台币|人民币|美金)?(?:[千仟万亿]|[百佰]万)[元股]):)"
    r"\s{0,8}约?\s?(?P<bracket>\()?\Z"
)
_REACH = 40


class LabelUnit(NamedTuple):
    power: int
    unit: str


def stated_unit(folded: str) -> LabelUnit | None:
    """The scale and unit of words that say nothing else: 百万美元, 单位:新台币仟元, rmb mn, %."""
    stated = _STATED.fullmatch("".join(folded.split()))
    if not stated or not any(stated.groups()):
        return None
    unit, power = UNITS.get(stated["unit"], ("", 0))
    if unit in ("", YUAN):
        unit = CURRENCIES.get(stated["currency"] or stated["currency_after"], unit)
    return LabelUnit(power + power_of(stated["scale"] or ""), unit)


def label_before(folded: str, start: int) -> tuple[LabelUnit, bool] | None:
    """The unit of a label that ends here, and whether a bracket opens after it."""
    label = _LABEL.search(folded, max(0, start - _REACH), start)
    stated = label and stated_unit(label["bracketed"] or label["plain"])
    return (stated, bool(label["bracket"])) if label and stated else None
