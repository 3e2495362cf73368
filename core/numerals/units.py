"""The scales, currencies and units that go with a number, spelled as in folded text."""

import re
from collections.abc import Iterable

YUAN = "元"
PERCENT = "%"
SHARES = "股"
POINTS = "个百分点"
BASIS_POINTS = "bps"
TIMES = "倍"


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in words.split()}


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words, where a Latin one is not the start of another."""
    return "|".join(
        re.escape(word) + ("(?![a-z])" if word.isascii() and word.isalpha() else "")
        for word in sorted(words, key=len, reverse=True)
    )


CURRENCIES = _by_spelling(
    {
        "CNY": "人民币 rmb cny rmb¥",
        "TWD": "新台币 台币 nt$ ntd twd nt",
        "USD": "美元 美金 us$ usd",
        "HKD": "港元 港币 hk$ hkd",
        "EUR": "欧元 eur €",
        "JPY": "日元 日圆 日币 jpy",
        "GBP": "英镑 gbp £",
        "KRW": "韩元 韩圜 韩币 krw",
        "AUD": "澳元 澳币 澳大利亚元 aud",
        "CAD": "加元 加币 加拿大元",
        "SGD": "新元 新币 新加坡元 新加坡币 sgd",
        "NZD": "新西兰元 纽元 纽币",
        "CHF": "瑞士法郎 瑞郎 chf",
        "MOP": "澳门元 澳门币",
        "MYR": "林吉特 令吉 马币",
        "THB": "泰铢",
        "VND": "越南盾 越盾",
        "IDR": "印尼盾 印尼卢比",
        "INR": "印度卢比",
        "RUB": "卢布",
        "BRL": "雷亚尔",
        # Several countries write these signs, so they name no currency.
        "$": "$",
        YUAN: "元 圆 ¥",
    }
)

_MEASURES = _by_spelling(
    {
        PERCENT: "%",
        POINTS: "个百分点 百分点 个pct pct pcts ppt ppts pp",
        BASIS_POINTS: "bps bp 个bp 个bps 个基点 基点 个基本点",
        TIMES: "倍 x",
        "吨": "吨 公吨",
        "平方米": "平方米 平米 平方公尺",
        "千克": "千克 公斤 kg",
        "千米": "千米 公里 km",
        "kW": "千瓦 kw",
        "MW": "兆瓦 mw",
        "GW": "吉瓦 gw",
        "kWh": "千瓦时 kwh",
        "MWh": "兆瓦时 mwh",
        "GWh": "吉瓦时 gwh",
        "nm": "纳米 奈米 nm",
    }
)
COUNTERS = (
    "股 张 手 份 个 家 户 人 人次 名 位 台 辆 部 架 艘 套 件 片 颗 支 只 条 座 间 店 款 项 笔 次 "
    "箱 桶 瓶 打 双 亩 坪 公顷 立方米 米 克 盎司 磅"
)
DURATIONS = "年 个月 个季度 季 周 天 日 个交易日 个工作日 个自然日 小时 分钟"

# Each spelling's unit, and the power of ten that converts to it.
UNITS: dict[str, tuple[str, int]] = {
    **{word: (word, 0) for word in f"{COUNTERS} {DURATIONS} 点 折 吋 英寸".split()},
    **{word: (unit, 0) for word, unit in (CURRENCIES | _MEASURES).items() if word[-1] not in "$¥"},
    "成": (PERCENT, 1),
    "‰": (PERCENT, -1),
    "美分": ("USD", -2),
    "港仙": ("HKD", -2),
}

_POWERS = {"十": 1, "拾": 1, "百": 2, "佰": 2, "千": 3, "仟": 3, "万": 4, "亿": 8, "兆": 12}
LATIN_POWERS = {"k": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}

_WORDS_THAT_OPEN_LIKE_A_UNIT = (
    "股[东权价本利息市]|元[件器旦月]|成[长本交为立员功分份都品熟果效衣就]|台[湾积股北塑达厂]|"
    "家[电族居具]|人[工才员力寿]|部[分门]|项目|手[机续]|支[付出持撑]|位[于居列]|条[件款]|份额|"
    "折[旧合算]|个[股人别]|打[造算]|双[方位]|周[年期转]|日[本均]|年[报增减]|名[称单]|间接|点[评击]"
)
UNIT = rf"(?!{_WORDS_THAT_OPEN_LIKE_A_UNIT})(?:{any_of(UNITS)}|x(?=p/?[ebs]))"
SCALE = (
    r"(?:[十拾百佰千仟]?(?:万亿|亿|万(?![科华达得]))|[千仟](?![瓦克米伏])|[百佰](?![分度货])"
    r"|兆(?![瓦赫丰]))"
)
RANGE_MARK = r"(?:--?|[~〜至到])"
LIST_MARK = r"(?:[/、和及与]|以及)"


def power_of(scale: str) -> int:
    return LATIN_POWERS.get(scale) or sum(_POWERS[character] for character in scale)


def is_money(unit: str) -> bool:
    return unit in _CURRENCY_UNITS


_CURRENCY_UNITS = frozenset(CURRENCIES.values())
