"""Passages that nobody needs to review: disclaimers, and numerals that only name or number."""

import re
from functools import lru_cache

from core.folding import fold
from core.labels import Task
from core.numerals.finder import find_numerals
from core.wrapping import LIST_MARK

TICKER = (
    r"(?:(?:s[hz]|bj|hk)[ :]?\d{4,6}|\d{1,6}[ .]{0,2}(?:s[hzs]|bj|hk|ch|two?|tt)(?![a-z])"
    r"|(?<=\()(?:[03468]\d{5}|0\d{3,4}|(?!19|20)[1-9]\d{3})(?=[),]))"
)
_ROUTINE_NUMERALS = re.compile(
    rf"(?:^|(?<=[\s:;,。])){LIST_MARK}|{TICKER}"
    r"|\([\d.]+, ?[-+]?[\d.]+, ?[-+]?[\d.]+%\)"  # the quote that a news site puts after a name
    r"|^\w{2,8}\s+[\d.]+\s+(?:[-+]?[\d.]+\s+)?[-+][\d.]+%$"
    r"|(?:代[码号]|编号|证书号?|登记号|邮编|电话|传真|手机|tel|fax|sac|sfc)"
    r"[\s:「]{0,3}[-+()a-z\d ]+"
    r"|(?<![a-z])s\d{13}|[a-z\d._-]{1,40}@[a-z\d.-]+|^[图表]{1,2}\s?\d+"
    r"|^(?:(?:当前|最新|现|收[盘市]|开盘|股|最[高低])+价格?|涨跌幅?|成交[量额]|换手率|52\s?周|"
    r"(?:总|流通|已发行).{0,3}(?:股本|市值)|日均成交)[^,。]{0,16}?[\s:(][^。\u4e00-\u9fff]*\D{0,4}$"
)
_DISCLAIMS = re.compile(
    r"不构成.{0,16}(?:投资|买卖|操作).{0,4}(?:建议|意见|依据|要约)|据此(?:操作|入市|投资)|市场有风险|"
    r"(?:务必|敬请|请)(?:仔细)?(?:阅读|参阅|参见).{0,24}(?:声明|条款|披露)|版权(?:所有|归|仅)|"
    r"未经.{0,16}(?:许可|授权|同意).{0,24}(?:转载|复制|翻版)|(?:不存在|没有)(?:任何)?虚假记载|"
    r"本(?:研究)?报告.{0,30}(?:仅供|不保证|不作任何)|投资咨询(?:业务|执业)资格"
)
_HEADING = re.compile(
    r"^[\W\d_]{0,4}(?:(?:证券)?分析[师员](?:声明|申明|承诺|披露|认证)|(?:免责|法律|一般|重要)(?:[声申]明|条款|披露)|"
    r"(?:股票|公司|行业|投资|研究|证券){0,3}评[级等]的?(?:说明|定义|标准|体系|制度)|信息披露声明|权益披露)"
    r"(?:[及与和、]\w{2,8})?[^\w\n]{0,3}(?:$|(?<=[:】]))",
    re.MULTILINE,
)
_OF_RESEARCH = re.compile(r"评[级等]|本(?:研究)?报告|分析[师员]|投顾")
_FORECASTS = re.compile(r"预[计估测][^。\n]{0,60}\d\s?[亿万]元")
_LONGEST_SENTENCE = 200
_LONGEST_NOTICE, _LONGEST_DISCLOSURES = 400, 12_000
_SHORTEST_BODY = 200


@lru_cache(maxsize=16)
def disclaimers_start(text: str) -> int:
    """Where the closing disclaimers and rating definitions begin, or else the text's length."""
    offset = max(0, len(text) - _LONGEST_DISCLOSURES)
    tail = fold(text[offset:])
    for heading in _HEADING.finditer(tail, max(0, _SHORTEST_BODY - offset)):
        if _FORECASTS.search(tail, heading.end()):  # The heading is in a margin or a footer.
            continue
        short = len(tail) - heading.start() <= _LONGEST_NOTICE
        if short or len(_OF_RESEARCH.findall(tail, heading.start(), heading.end() + 600)) > 1:
            return offset + heading.start()
    return len(text)


def is_boilerplate(task: Task, document: str, start: int, end: int) -> bool:
    if start >= disclaimers_start(document):
        return True
    folded = fold(document[start:end])
    if len(folded) <= _LONGEST_SENTENCE and _DISCLAIMS.search(folded):
        return True
    if task is not Task.NUMERALS:
        return False
    rest, found = _ROUTINE_NUMERALS.subn(" ", folded)
    return bool(found) and not find_numerals(rest)
