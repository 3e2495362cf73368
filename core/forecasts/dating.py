"""The day on which a report was published, among the other days on its first page."""

import re

from core.forecasts.periods import MONTH_NAMES
from core.formats.columns import iso_date

_DAY = re.compile(
    r"(?<![\d./-])(?:20[12]\d[01]\d[0-3]\d(?!\d)|(?:20\d\d|1[01]\d)\s?"
    r"(?:年\s?\d\d?\s?月\s?\d\d?\s?日|(?P<mark>[-/.])\d\d?(?P=mark)\d\d?(?![\d/%]|\.\d)))"
    rf"|(?P<before>\d\d? )?(?P<month>{'|'.join(MONTH_NAMES)})[a-z]*\.? (?P<after>\d\d?,? )?"
    r"(?P<year>20\d\d)"
)
_CALLED_SO = re.compile(
    r"(?:(?:报告|发布|出刊|出版|撰写)(?:日期?|时间)|^日期|^date)[\s:]*\Z", re.MULTILINE
)
_OF_SOMETHING_ELSE = re.compile(
    r"[。《》]|^\D.*[\u4e00-\u9fff],|日,|截至|年结|止年度|[-/]12[-/]31|12月31"
)
_LONGEST_LINE = 80


def _iso(found: re.Match[str]) -> str | None:
    if not found["month"]:
        return iso_date(found[0])
    day = (found["before"] or found["after"] or "").strip(", ")
    return iso_date(f"{found['year']}-{MONTH_NAMES.index(found['month']) + 1}-{day}")


def date_of(folded: str) -> str:
    """The one that is called so, or else the latest that is alone on a line and in no sentence.

    The others are those of earlier reports, of closing prices and of a chart's axis.
    """
    ranked = []
    for found in _DAY.finditer(folded):
        line = folded[folded.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
        called = bool(_CALLED_SO.search(folded, max(found.start() - 12, 0), found.start()))
        alone = len(line) < _LONGEST_LINE and len(_DAY.findall(line)) == 1
        if (date := _iso(found)) and (called or (alone and not _OF_SOMETHING_ELSE.search(line))):
            ranked.append((called, date))
    return max(ranked, default=(False, ""))[1]
