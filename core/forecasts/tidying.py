"""Respell a sentence's many ways of writing lists and periods, keeping track of the offsets."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from core.folding import fold
from core.spans import Span

_HAN = "\u4e00-\u9fff"
_NEXT_FIGURE = r"[-+]?\d[\d,.]*"
_RESPELLINGS: list[tuple[re.Pattern[str], str]] = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"(?<=\d)\s*\n\s*(?=\d)", " "),
        (rf"\s*\n\s*|(?<=[{_HAN}(/、,:~])\s+|\s+(?=[{_HAN}()/、,%])", ""),
        (r"(?:^[^《》]*|《[^》]*)》(?<!报告》)|[\"「」]", ""),
        # A day is never a figure's period, and would stand in the way of one.
        (r"(?:20\d\d年)?\d\d?月\d\d?日|(?<![\d/.])20\d\d([-/.])\d\d?\1\d\d?(?![\d/e年财])", "当日"),
        (r"年?(?:半年度?|中期?)(?:报告?|业绩)", "年上半年"),
        (r"(?:第?三季度?)(?:报告?)", "前三季度"),
        (
            r"(?<![\d.])(?P<years>(?:fy|20)\d\d(?:[-~/]\d\d)+)(?=[\u4e00-\u9fff])(?![财年月亿万元倍])",
            r"\g<years>年",
        ),
        (r"(?<![\d.a-z/-])(?P<years>[12]\d(?:[-~/][12]\d)+)[ef](?![a-z])年?", r"预计\g<years>年"),
        (r"扣(?:非|除非经常性损益)之?后?的?归[属母][^\d,;]{0,12}?净利润?", "扣非净利润"),
        (r"(?<=q1[-~])(?=[23](?![\d.]))", "q"),
        # A remark inside a list: 1.2(+5%)/1.5(+9%)亿元.
        (
            rf"(?<=[\d元%倍亿万x])\([^()]{{1,30}}\)(?=[/、和及,]{_NEXT_FIGURE}(?![\d.]*[年qhe])|[亿万元])",
            "",
        ),
        (rf"(?<=[元倍]),(?={_NEXT_FIGURE}[亿万百]*[元倍])", "、"),
        (rf"(?<=%),(?={_NEXT_FIGURE}%(?!的))", "、"),
        (r"(?<=\d)/(?:-+|n\.?a\.?)(?=[亿万元)])", ""),  # a year that had no earlier forecast
        (r"(?<=\()(?:yoy|同比)(?=[-+]?\d)", "同比"),
        # 高于预期的9.8亿元 quotes the forecast, where 高于预期4% measures the surprise.
        (r"略?[高低优逊好]于(?=\w{0,8}预[期测估]值?(?:[的之]?[\d.,]+[亿万元]|[的之]\d|\())", "较"),
        (r"(?<![\d.,])(?=\d[\d.,]*[港美]?元的?目标价)", "目标价"),
        (r"目前|当前|最新|报告期内|期内", ""),
    )
]
_RELATIVE_YEARS = re.compile(r"[去今明后](?:[、/及与]?[今明后]){0,2}[两二三]?年(?!同期)")
_STEPS = {"去": -1, "今": 0, "明": 1, "后": 2}
_PROSE_COMMA = re.compile(r"(?<=\d)，(?=\d)(?!\d{3}(?!\d))(?!\d+[年QqHh])")


@dataclass
class Tidied:
    text: str  # folded
    offsets: list[int]  # of each character, in the document

    def respell(self, pattern: re.Pattern[str], spell: str | Callable[[str], str]) -> None:
        for found in reversed(list(pattern.finditer(self.text))):
            start, end = found.span()
            spelling = found.expand(spell) if isinstance(spell, str) else spell(found[0])
            self.text = self.text[:start] + spelling + self.text[end:]
            self.offsets[start:end] = self.offsets[start : start + 1] * len(spelling)

    def in_document(self, span: Span) -> Span:
        return Span(self.offsets[span.start], self.offsets[span.end - 1] + 1)


def tidied(text: str, sentence: Span, date: str) -> Tidied:
    """With a date, 今明两年 become that year and the next."""
    own = Tidied(fold(_PROSE_COMMA.sub("、", sentence.of(text))), list(range(*sentence)))
    for pattern, spelling in _RESPELLINGS:
        own.respell(pattern, spelling)

    def years(word: str) -> str:
        return "/".join(str(int(date[:4]) + _STEPS[one]) for one in word if one in _STEPS) + "年"

    if date:
        own.respell(_RELATIVE_YEARS, years)
    return own
