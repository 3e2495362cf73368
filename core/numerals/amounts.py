"""Group the terms of a text into compound amounts, ranges and lists that share a unit."""

import re
from collections.abc import Iterable, Iterator

from core.numerals.expressions import Expression, Value, scaled
from core.numerals.label_units import label_before
from core.numerals.terms import Term, as_percent, read_term
from core.numerals.units import LIST_MARK, PERCENT, RANGE_MARK, SHARES, YUAN, is_money
from core.spans import Span

_RANGE_GAP = re.compile(rf"(?:\(含\))?\s{{0,3}}{RANGE_MARK}\s{{0,3}}\+?")
_LIST_GAP = re.compile(rf"\s{{0,3}}{LIST_MARK}\s{{0,3}}\+?")
_MOVES_BY = re.compile(
    r"(?:增[加长]|成长|减少|衰退|收窄|缩[小减]|扩大|[多少年季月][增减]|[提上调][升高涨修调]|[下调][降滑跌修调])[了约]?\Z"
)
_WIDEST_RANGE = 3
_SHARE_OF = re.compile(r"(?:[约近占逾]|超过|不[到足]|[高低少]于|的)\Z")


def read_amounts(folded: str, numerals: Iterable[Span]) -> Iterator[Expression]:
    listed: list[Term] = []
    for term in _ranges(folded, _terms(folded, numerals)):
        if listed and not _continues_list(folded, listed[-1], term):
            yield from _share_unit(folded, listed)
            listed = []
        listed.append(term)
    if listed:
        yield from _share_unit(folded, listed)


def _terms(folded: str, numerals: Iterable[Span]) -> list[Term]:
    terms: list[Term] = []
    for numeral in numerals:
        reached = terms[-1].span.end if terms else 0
        term = read_term(folded, numeral) if numeral.start >= reached else None
        if term and term.span.start < reached:
            # The currency before this numeral is the last one's unit: 5万美元3年期.
            term = term._replace(span=Span(numeral.start, term.span.end), unit="")
        if term and terms and _is_remainder(terms[-1], term):
            first = terms.pop()
            number = scaled(first.amount + term.amount, -first.power)
            term = _joined(first, term)._replace(number=number)
        if term:
            terms.append(term)
    return terms


def _is_remainder(first: Term, second: Term) -> bool:
    """Whether the second term is the 2,000万元 of 1亿2,000万元."""
    return (
        first.span.end == second.span.start
        and first.power > second.power
        and (not first.unit or is_money(first.unit))
        and (is_money(second.unit) or second.unit == SHARES or second.power > 0)
        and first.number == first.number.to_integral_value()
        and 0 < second.amount < 10**first.power
    )


def _joined(first: Term, second: Term) -> Term:
    return first._replace(
        numeral=Span(first.numeral.start, second.numeral.end),
        span=Span(first.span.start, second.span.end),
        unit=_common_unit(first, second) or "",
    )


def _common_unit(first: Term, second: Term) -> str | None:
    """The unit of two terms that can measure the same thing, else None."""
    units = {first.unit, second.unit} - {""}
    if len(units) == 2 and YUAN in units and all(map(is_money, units)):
        units.remove(YUAN)
    # A unit written after the first term does not reach forward: 5%/3.
    if len(units) > 1 or (not second.unit and first.unit and not is_money(first.unit)):
        return None
    if second.unit == PERCENT and first.power:
        return None
    return units.pop() if units else ""


def _inheriting(term: Term, later: Term) -> Term:
    """The term with the scale and unit that were written only after a later one."""
    bare = term.span.end == term.numeral.end and not term.power
    return term._replace(
        power=later.power if bare else term.power,
        unit=_common_unit(term, later) or "",
        unit_power=later.unit_power if bare else term.unit_power,
    )


def _ranges(folded: str, terms: list[Term]) -> list[Term]:
    grouped: list[Term] = []
    for term in terms:
        if grouped and (joined := _range(folded, grouped[-1], term)):
            grouped[-1] = joined
        else:
            grouped.append(term)
    return grouped


def _range(folded: str, first: Term, second: Term) -> Term | None:
    gap = _RANGE_GAP.fullmatch(folded, first.span.end, second.span.start)
    if not gap or first.upper is not None or _common_unit(first, second) is None:
        return None
    lower = _inheriting(first, second)
    if lower.power > first.power and lower.power >= 4 and first.number >= 100 * second.number:
        lower = lower._replace(power=lower.power - 4)  # 8000-1.2亿元
    if not lower.unit and not second.power and not _ascends(folded, first, second):
        return None  # A code or a telephone number.
    if gap[0].strip() in "至到" and first.unit and _is_move_to_a_level(folded, first, second):
        return None
    upper = scaled(second.amount, -lower.power - lower.unit_power)
    return _joined(lower, second)._replace(upper=upper)


def _is_move_to_a_level(folded: str, first: Term, second: Term) -> bool:
    """True of 提升2%至35% and 增加6亿元至9亿元, but not of 增长20%至30%."""
    start = first.span.start
    if not _MOVES_BY.search(folded, max(0, start - 3), start):
        return False
    close = first.unit == PERCENT and first.amount < second.amount <= _WIDEST_RANGE * first.amount
    return not close and not folded.startswith(("之间", "不等"), second.span.end)


def _ascends(folded: str, first: Term, second: Term) -> bool:
    padded = any(re.match(r"0\d", term.numeral.of(folded)) for term in (first, second))
    chained = folded.endswith("-", 0, first.span.start) or folded.startswith("-", second.span.end)
    return first.number < second.number and not padded and not chained


def _continues_list(folded: str, last: Term, term: Term) -> bool:
    gap = _LIST_GAP.fullmatch(folded, last.span.end, term.span.start)
    return gap is not None and _common_unit(last, term) is not None


def _share_unit(folded: str, terms: list[Term]) -> Iterator[Expression]:
    if len(terms) == 2 and _is_fraction(folded, *terms):
        percent = as_percent(terms[0].number, terms[1].number)
        terms = [_joined(*terms)._replace(number=percent, unit=PERCENT)]
    for index in range(1, len(terms)):
        if is_money(terms[index - 1].unit):
            unit = _common_unit(terms[index - 1], terms[index])
            terms[index] = terms[index]._replace(unit=unit or terms[index].unit)
    for index in reversed(range(len(terms) - 1)):
        terms[index] = _inheriting(terms[index], terms[index + 1])
    terms = _under_label(folded, terms)
    group = Span(terms[0].numeral.start, terms[-1].numeral.end)
    for place, term in enumerate(terms):
        end = None if term.upper is None else scaled(term.upper, term.power + term.unit_power)
        yield Expression(term.span, Value(term.amount, end, term.unit), group, place, len(terms))


def _under_label(folded: str, terms: list[Term]) -> list[Term]:
    """Figures with no scale or unit after them take those of their label."""
    last = terms[-1]
    label = last.span.end == last.numeral.end and label_before(folded, terms[0].span.start)
    if not label:
        return terms
    (power, unit), bracketed = label
    # Accounts write a loss in brackets.
    sign = -1 if bracketed and folded.startswith(")", last.span.end) else 1
    return [
        term._replace(number=sign * term.number, power=term.power or power, unit=term.unit or unit)
        for term in terms
    ]


def _is_fraction(folded: str, above: Term, below: Term) -> bool:
    start = above.span.start
    return (
        re.fullmatch(r"[1-9]/(?:[2-9]|10)", folded[start : below.span.end]) is not None
        and above.number < below.number
        and (
            folded.startswith(("以上", "的"), below.span.end)
            or _SHARE_OF.search(folded, max(0, start - 2), start) is not None
        )
    )
