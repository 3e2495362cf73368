"""What a sentence's figure is said of: the company, another company, or only a part of one."""

import re

from core.forecasts.cover import Cover
from core.forecasts.tidying import Tidied
from core.numerals.expressions import Expression
from core.numerals.metrics import Metric
from core.records.names import name_key
from core.spans import Span

_PART = re.compile(
    r"业务|板块|产品|产业|行业|分部|部门|事业|系列|渠道|地区|区域|市场|[海境国][内外]|[内外]销|出口|全球|"
    r"全国|线[上下]|[直经]销|客户|项目|领域|品牌|品类|相关|贡献|新增|其他|应用|[类端厂店]$"
)
_OTHERS = re.compile(r"[子孙]公司|参股|联营|标的|可比|同业|同行|行业|板块|竞争对手")
_BREAKDOWN = re.compile(
    r"[分按从](?:产品|业务|地区|区域|渠道|板块|品类|行业)[^,]{0,3}[,:]|(?:业务|板块|产品):|[该此本](?:项目|业务|产品|板块)"
    r"|(?<!盈利|业绩|财务|营收|收入|获利|利润|估值|费用|利率|公司|整体|营运|经营|能力|预测|展望|.一)方面"
    r"|(?:^|;)\W*\d?\W*(?:其中,?)?(?!受[益惠]|考虑|由于|基于|随着|鉴于|看好|因)[^,]{0,8}(?:业务|板块|分部|子公司)"
)
_BACK_TO_THE_WHOLE = re.compile(r"(?<![子孙])公司|带动|推[动升]|[上下][调修]|整体|综上")
# Whatever may stand between a company and its metric. Dates are NUL.
_BETWEEN = re.compile(
    r"(?:[\0\s的之、/:+-]|\([^()]*\)|实现|达成|完成|取得|录得|创造|合[并计]|整体|总体|全年|年度|单月|"
    r"[当本首]?季度?|当[日月期]|累计|税[前后]|综合|销售|摊薄|稀释|基本|加权|平均|[总净其将可共约已仍则亦也均]|"
    r"分别|[有可]望|对应|相应|未来|个月|财?年|[今明两三]|[ef]|自结|预[计估期测]|估计?|公[告布]|指引|目标|核心|"
    r"本业|盈利|业绩|同期|[上下][调修]|调[升降整]|维持|给予|合理|折合|表观|报表|单|法说会?|本期止?)*\Z"
)
# Words after which a company's name would stand, had one been written.
_OPENING = re.compile(
    r".*(?:[,;:(]|预[计估期测告]|估[计算]?|测算|认为|看好|表示|指出|显示|[上下][调修]|调[升降整高低]|维持|保持|"
    r"给予|重申|引入|我们|研究部|本中心|法人|管理层|(?<![内外洲国])市场(?=\Z)|因此|所以|故|带动|驱动|拖累|导致|使得|推[升动]|"
    r"[将对把使令至达为是并且而但及和与则虽惟]|(?<!线)下|来看|其中|此外|同时|另外|前值|原先?|展望|考虑到?|受[惠益]于?|"
    r"[小大]幅|略微?|股价|现价|收盘价|基于|由于|随着|[%元倍]|^\W*\d*\W+)"
)
_THE_COMPANY = ("公司", "集团", "本行")
_COMPANY_ENDING = re.compile(r"(?:科技|股份|控股|银行|金控|实业|精[密机工]|重工|光电|药业|电子)\Z")
_LONGEST_NAME = 8


def _without_particles(words: str) -> list[tuple[str, str]]:
    """The words up to their last adverb or the like, each with its part of speech."""
    import rjieba  # slow to load, and most figures never need it

    tagged: list[tuple[str, str]] = rjieba.tag(words)
    while tagged and (tagged[-1][1] in ("d", "ad", "c", "p", "t") or tagged[-1][1][0] == "u"):
        tagged.pop()
    return tagged


class Owners:
    """Asked of each metric of a sentence in order, since a subject holds until the next."""

    def __init__(
        self, sentence: Tidied, dates: list[Expression], text: str, cover: Cover, company: str
    ) -> None:
        """`company` is meant until the sentence names another."""
        self._sentence, self._text, self._cover = sentence, text, cover
        undated = list(sentence.text)
        for start, end in (one.span for one in dates):
            undated[start:end] = "\0" * (end - start)
        self._undated = "".join(undated)
        self._company = company
        self._part = self._foreign = False
        self._reached = 0

    def of(self, metric: Metric, mention: int) -> str | None:
        """The company's name, "" if it has none, or None if the figure is not a company's."""
        if mention >= self._reached:
            self._read(Span(self._reached, mention))
            self._reached = mention + 1
        own = self._cover.companies[0]
        if self._cover.research and own and self._company != own:  # a peer or a customer
            return own if metric.timeless else None
        foreign = self._foreign and not metric.timeless
        return None if foreign or (self._part and not metric.whole) else self._company

    def _read(self, passed: Span) -> None:
        before = passed.of(self._undated)
        between = _BETWEEN.search(self._undated, max(passed.start, passed.end - 40), passed.end)
        subject = self._undated[passed.start : between.start() if between else passed.end]
        opening = _OPENING.match(subject)
        words = subject[opening.end() if opening else 0 :].strip("\0 ")
        known = [one for one in (*self._cover.companies, self._company) if one]
        named = next((one for one in known if name_key(one) in subject[-len(one) - 2 :]), None)
        tagged = _without_particles(words) if words and not subject.endswith(_THE_COMPANY) else []
        if _OTHERS.search(words):
            self._part = self._foreign = True
        elif (named or subject.endswith(_THE_COMPANY)) and not _PART.search(words[-2:]):
            self._company = named or self._cover.companies[0] or self._company
            self._part = self._foreign = False
        elif tagged and (tagged[-1][1][0] == "n" or ":" not in before[len(subject) :]):
            self._noun(Span(passed.start, passed.start + len(subject)), tagged)
        elif _BREAKDOWN.search(before):
            self._part = not _BACK_TO_THE_WHOLE.search(before.rpartition(";")[2])
        elif _BACK_TO_THE_WHOLE.search(before) or re.search("我们|给予|股价|现价", before):
            self._part = self._foreign = False

    def _noun(self, subject: Span, tagged: list[tuple[str, str]]) -> None:
        before, words = subject.of(self._undated), "".join(word for word, _ in tagged)
        proper = any(tag.startswith(("nr", "ns", "nt", "nz", "x")) for _, tag in tagged)
        dated = self._undated.startswith("\0", subject.end) and tagged[-1][1][0] in "na"
        common = not (proper or dated) or self._undated.startswith(":", subject.end)
        # A report on one company says 储能收入 of a product, and seldom names another company.
        likely = _COMPANY_ENDING.search(words) and not (
            self._cover.research and self._cover.companies[0]
        )
        possible = not (
            self._cover.companies[0] or common or _PART.search(words) or "其中" in before
        )
        self._part = not (
            (likely or possible)
            and 1 < len(words) <= _LONGEST_NAME
            and words.replace("*", "").isalpha()
            and not re.search("公司|的", words)
        )
        if not self._part:
            start = subject.start + before.rindex(words)
            written = self._sentence.in_document(Span(start, start + len(words)))
            self._company, self._foreign = written.of(self._text), False
