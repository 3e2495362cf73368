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
    r"(?:[之的]|旗下|下属|间接|重要|全资|控股|参股|第[一二三四五]大|[大原]|特定|持股[\d.]+%(?:以上)?)*"
    r"(?:[子孙母]公司|(?:附属|参股|联营)公司|股东(?!大?会)|实际控制人|实控人|一致行动人|关联方"
    r"|副?董事长|董事会秘书|董秘|[董监]事(?!会)|副?总(?:经理|裁)|财务总监|高管|高级管理人员|创始人)"
)
# And those that say what it does, as news does on first mention.
DESCRIPTION = (
    r"(?:[^\W\d已将拟向对与为在于由被把给的了]{0,12}?"
    r"(?:巨头|龙头|(?:制造|运营|供应|开发|服务|提供|生产|[厂电])商|竞争对手|初创公司|业者)"
    r"|[^\W\d已将拟向对与为在于由被把给的了]{2,6}?(?:厂|(?<!合伙)企业))"
    r"(?!有限|股份|银行|集团|管理|[的(])"
)
THE_FILER = r"本公司|我公司|我司|上市公司|发行人|本集团|本行|公司"

# A name in running text: it holds none of the words that sentences are made of.
_NO_NAME = (
    r"[的已将拟与及了等该其这此被把让给或者就且但即若还又再都各某是]|(?<![华大有])为|(?<![万方])向|在(?!线)|以(?![岭太色])"
    r"|于(?<=\w于)|并|对(?!外)|[尚并]?未|没有|不[超低存得会再]|[所]?持有|所持|股权|(?<!\w)股份|[本上前][次述]|部分|全部|相关|其他"
    r"|事[项宜]|计划|协议|合同|公告|交易(?!所)|项目|[资现]金|方式|完成|进行|通过|提供|办理|申请|宣布|表示|发布|披露|收到|累计|合计"
    r"|[近日目此][日前期]|同[日时期]|[今去昨][年日]|成[功为]|正式|有[意望]|可能|决定|同意|认为|要求|存在|双方|旗下|[两多一][家名个]"
    r"|[斥耗出增融]资|使用|收购|并购|购买|转让|出售|[增减]持|质押|担保(?!有限|公司|集团)|中标|签[署订]|起诉|诉讼|判决|消息|报道|随后|截至"
    r"|业务|风险|金额|价格|[如因](?![家意])|根据|预计|目标|标的|解除|终止|控[制股]权|传闻|随着|是否|需要|应当|继续"
    r"|[之到丨]|后(?!海)|时(?![代尚空])|(?<=\w\w)[曾和]|合作(?!社)|举行|审议|补充|分别|先后|包括|显示|主动|确[认定]|[晚早午]间|发[来出]|针对|[获据知]悉|约定|指出|透露|(?<=对)方|处分|取得|获得"
)
NAME = (
    rf"(?:{THE_FILER}|(?:\*?st)?(?:(?!{_NO_NAME})[^\W\d]|\([^\W\d]{{1,4}}\)(?![(,。])|[·&-]"
    r"|(?<=[a-z])\.|(?<=[a-z.]) (?=[a-z])){2,40}?)"
)

ASIDE = r"(?: ?\((?:[^()]|\([^()]*\)){1,70}\))*"  # a ticker, a quote or a short name
_ORGANISATION = re.compile(
    r"(?:公司|集团|股份|控股|合伙\)|企业|中心|[银分支]行|证券|信托|保险|人寿|金控|资[本管]|基金|[投][资]|创投|租赁|科技|电[子气器力缆网机信池]"
    r"|[实药置矿工纸酒乳农产]业|医[药疗院]|生[物技]|制药|能源|[新]材|材料|化[工学]|环[保境]|建[设工筑材]|地产|传媒|文化|教育|网络|软件|信息|通[信讯]"
    r"|智能|精[密机工]|光[电伏]|半导体|汽车|重工|机械|装备|食品|物流|航[空运]|贸易|旅游|酒店|国际|发展|钢[铁构]|[水燃][务气]|政府|大学|[局委厂]"
    r"|ltd\.?|inc\.?|limited)\Z"
)
_LETTER = r"(?:[\w*·.&-]|\([\w ]{1,8}\)|(?<=[a-z.,]) (?=[a-z(&])|(?<=[a-z]),(?= ?[a-z]))"
_RUN_BEFORE = re.compile(rf"{_LETTER}{{2,60}}\Z")
_BEFORE_A_NAME = re.compile(
    rf".*(?:{RELATION}|[与和及向对由将给为的在于了系据称、]|\d[日月年]|[近日]日|收到|接到|获悉|收购|购买"
    r"|持有|所持|转让|受让|出售|增资|起诉|参股|[原被]告|委托|通过|^\d+\.)"
)
_NAME_FROM = re.compile(
    rf"(?:{_LETTER}{{2,40}}?(?:{LEGAL_FORM})|{_LETTER}{{2,60}}?"
    r"(?=[^\w*·.& -]| (?![a-z(&])|\Z|[拟将已于与向的等]|近日|计划"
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


def is_organisation(folded: str) -> bool:
    """By its last word."""
    found = _ORGANISATION.search(folded)
    return bool(found and found.start() > 1)


def is_person(folded: str) -> bool:
    return bool(re.fullmatch(rf"(?!{THE_FILER})[^\W\da-z]{{2,3}}(?:先生|女士)?", folded))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without its script, spacing, listing marks and legal form."""
    plain = _MARKS.sub("", fold(name))
    return _ENDING.sub("", plain) or plain


@lru_cache(maxsize=65536)
def same_name(one: str, other: str) -> bool:
    """白鹭精密 is 苏州白鹭精密制造有限公司, but not its subsidiary 白鹭精密(香港)."""
    (short, _), (long, whole) = sorted(
        ((name_key(n), n) for n in (one, other)), key=lambda n: len(n[0])
    )
    if short.endswith("股份") and "股份" in whole:  # a listed company, by its short name
        return short[:-2] in long
    return short == long or (len(short) > 2 and short in long and ("(" in short or "(" not in long))
