"""What a company's name looks like in folded text, and whether two names are one."""

import re
from functools import lru_cache

from core.folding import fold
from core.spans import Span

LEGAL_FORM = (
    r"(?:股份|有限责任)?有限公司|有限责任公司|\(股\)公司|(?:有限)?合伙企业(?:\((?:有限|普通)合伙\))?"
    r"|\((?:有限|普通)合伙\)"
)
# Words that stand before a name and tell how its bearer is related to another.
RELATION = (
    r"(?:[之的]|旗下|下属|间接|重要|全资|控股|参股|第[一二三]大|持股[\d.]+%(?:以上)?)*"
    r"(?:[子孙母]公司|附属公司|股东|实际控制人|实控人|一致行动人|关联方|董事长?|监事|总经理)"
)
THE_FILER = r"本公司|我公司|我司|上市公司|发行人|本集团|本行|公司"

_LETTER = r"(?:[\w*·.&-]|\([\w ]{1,8}\)|(?<=[a-z.,]) (?=[a-z(&])|(?<=[a-z]),(?= ?[a-z]))"
_RUN_BEFORE = re.compile(rf"{_LETTER}{{2,60}}\Z")
_BEFORE_A_NAME = re.compile(
    rf".*(?:{RELATION}|[与和及向对由将给为的在于了系据称、]|\d[日月年]|[近日]日|收到|接到|获悉|收购|购买"
    r"|持有|所持|转让|受让|出售|增资|起诉|参股|[原被]告|委托|通过|^\d+\.)"
)
_NAME_FROM = re.compile(
    rf"(?:{_LETTER}{{2,40}}?(?:{LEGAL_FORM})|{_LETTER}{{2,60}}?"
    r"(?=[^\w*·.& -]|\s*\Z|[拟将已于与向的等]|近日|计划"
    r"|提供|申请|持有|公告|董事|中标|签[署订]|收购|\d+[年月]))"
)
_ENDING = re.compile(rf"(?:{LEGAL_FORM}|公司|先生|女士|-ky|\(\d{{4,6}}[.\w]*\))\Z")
_MARKS = re.compile(r"^s?\*?st|[\s*\"'「」]")


def name_before(folded: str, end: int, hint: str = "") -> Span | None:
    """The name that ends here. `hint`, its short form, keeps the 和 of 协和 from cutting it."""
    if not (run := _RUN_BEFORE.search(folded, max(end - 60, 0), end)):
        return None
    inside = run[0].rfind(hint[:2]) if hint else -1
    lead = _BEFORE_A_NAME.match(run[0], 0, inside if inside >= 0 else max(len(run[0]) - 4, 0))
    return Span(run.start() + (lead.end() if lead else 0), end)


def name_from(folded: str, start: int) -> Span | None:
    found = _NAME_FROM.match(folded, start)
    return Span(*found.span()) if found else None


def is_person(folded: str) -> bool:
    return bool(re.fullmatch(rf"(?!{THE_FILER})[^\W\da-z]{{2,3}}(?:先生|女士)?", folded))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without its script, spacing, listing marks and legal form."""
    plain = _MARKS.sub("", fold(name))
    return _ENDING.sub("", plain) or plain


def same_name(one: str, other: str) -> bool:
    """白鹭精密 is 苏州白鹭精密制造有限公司, but not its subsidiary 白鹭精密(香港)."""
    (short, _), (long, whole) = sorted(
        ((name_key(n), n) for n in (one, other)), key=lambda n: len(n[0])
    )
    if short.endswith("股份") and "股份" in whole:  # a listed company, by its short name
        return short[:-2] in long
    return short == long or (len(short) > 2 and short in long and ("(" in short or "(" not in long))
