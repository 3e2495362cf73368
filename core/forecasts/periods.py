"""The period that a column's heading names, and where a period lies from a report's date."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from core.forecasts.figures import Kind
from core.numerals.date_forms import Certainty
from core.numerals.dates import read_dates

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
MONTH_NAMES = _MONTHS.split()
_MARKED = re.compile(
    r"(?P<period>.+?)(?:\(?(?:(?P<forecast>[efp]|ct|预[测估计]?值?|估计?)|(?P<actual>a|实际?值?))\)?)?\*?"
)
_YEAR = r"(?P<year>(?:20)?\d\d)"
# A year that is named by its last month or day: 12/25E, Dec-25F, 2025/12E, 2024/12/31.
_YEAR_ENDS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:fy)?(?P<month>0?[369]|12|{'|'.join(MONTH_NAMES)})[-/']?(?<!\d){_YEAR}",
        r"(?P<year>20\d\d)[-/.年](?P<month>12)(?:月|[-/.月]31日?)?",
    )
]
_QUARTER_OR_YEAR = re.compile(r"20\d\d(?:-[QH]\d)?|20\d\d-(?:01|Q1)/.+")
_LAST_MONTHS = {"": 12, "H1": 6, "H2": 12, "Q1": 3, "Q2": 6, "Q3": 9, "Q4": 12}
_SAME = {"01/03": "Q1", "04/06": "Q2", "07/09": "Q3", "10/12": "Q4", "01/06": "H1", "Q1/Q2": "H1"}


class Column(NamedTuple):
    period: str  # empty for a column of changes or remarks
    kind: Kind | None = None
    month: int = 0  # with which it ends, if it is named so


@lru_cache(maxsize=4096)
def column_named(cell: str) -> Column | None:
    """Of a folded cell such as 2025e, 25f, fy25, 1q25(f) or 2024年度."""
    marked = _MARKED.fullmatch("".join(cell.split()).removeprefix("cy"))
    if not marked:
        return None
    kind = Kind.FORECAST if marked["forecast"] else Kind.ACTUAL if marked["actual"] else None
    word = marked["period"]
    if ended := next(filter(None, (form.fullmatch(word) for form in _YEAR_ENDS)), None):
        month = ended["month"]
        number = int(month) if month.isdecimal() else MONTH_NAMES.index(month) + 1
        return Column("20" + ended["year"][-2:], kind, number)
    if word.isdecimal() and len(word) == 2 and kind:
        word = "20" + word
    # A word after it tells 25年 and 113年 from lengths of time.
    found = list(read_dates(word + "的", Certainty.LIKELY))
    if len(found) != 1 or found[0].span != (0, len(word)):
        return None
    value = found[0].value
    period = plain_period(f"{value.value}/{value.end}" if value.end else str(value.value))
    return Column(period, kind) if _QUARTER_OR_YEAR.fullmatch(period) else None


def with_quarters(columns: list[Column]) -> list[Column]:
    """Dec-24 is a year beside Dec-25, and a quarter beside Mar-25."""
    ends = [int(one.period) * 12 + one.month if one.month else None for one in columns]
    steps = [abs(b - a) == 3 if a and b else False for a, b in pairwise([None, *ends, None])]
    return [
        Column(f"{one.period}-Q{(one.month + 2) // 3}", one.kind)
        if any(steps[at : at + 2])
        else one
        for at, one in enumerate(columns)
    ]


def plain_period(period: str) -> str:
    """One name for each period: 1-6月 is H1, and 1-9月 is Q1 to Q3."""
    first, _, last = period.partition("/")
    year, parts = first[:-3], f"{first[-2:]}/{last[-2:]}"
    if not last or last[:-3] != year:
        return period
    if parts in _SAME:
        return f"{year}-{_SAME[parts]}"
    return {"01/09": f"{year}-Q1/{year}-Q3", "01/12": year}.get(parts, period)


def months_since(period: str, date: str) -> int | None:
    """From the period's last month to the date's: above 0 once it has ended."""
    year, _, part = period.rpartition("/")[2].partition("-")
    month = int(part) if part.isdecimal() else _LAST_MONTHS.get(part)
    if not (year.isdecimal() and month and date):
        return None
    return (int(date[:4]) - int(year)) * 12 + int(date[5:7]) - month


def in_year(period: str, year: int | str) -> str:
    """Of a period that was written with no year, such as --Q4."""
    return period.replace("--", f"{year}-")


def nearest(period: str, date: str, kind: Kind) -> str:
    """A yearless period as the last to have ended, or for an outlook the next to be reported."""
    years = [in_year(period, int(date[:4]) + step) for step in (-1, 0, 1)]
    ages = {one: months_since(one, date) or 0 for one in years}
    if kind is Kind.ACTUAL:
        return max((one for one in years if ages[one] > 0), default=period)
    return min((one for one in years if ages[one] <= 3), default=period)
