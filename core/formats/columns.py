"""Which of a table's columns hold the text, the id, the company and the date."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from core.folding import fold
from core.formats.source import Reading
from core.messages import FinSieveError

# Each in order of preference, spelled as `header_key` leaves a header.
_BODY = (
    *("content", "text", "正文", "内容", "文本", "公告内容", "公告正文", "新闻内容", "新闻正文"),
    *("全文", "内文", "body", "article", "sentence", "句子", "说明", "摘要", "summary", "abstract"),
)
_TITLE = ("title", "headline", "标题", "主旨", "公告标题", "新闻标题", "announcementtitle")
_ID = ("id", "编号", "docid", "textid", "newsid", "announcementid", "uid", "uuid")
_COMPANY = (
    *("company", "companyname", "公司", "公司名称", "公司简称", "证券简称", "股票简称", "股票名称"),
    *("证券名称", "secname", "简称", "名称", "公司代号", "公司代码", "证券代码", "股票代码"),
    *("股票代号", "代码", "代号", "ticker", "symbol", "stockcode", "seccode", "tscode", "code"),
)
_DATE = (
    *("date", "日期", "公告日期", "发言日期", "发布日期", "披露日期", "报告日期", "发布时间"),
    *("公告时间", "publishdate", "publishtime", "publishedat", "published", "pubdate", "anndate"),
    *("datetime", "时间", "time"),
)
# What differs between two downloads of the same row.
_PASSING = re.compile(
    r"(?:|#|no\.?|row.*|index|unnamed.*|column\d+|序号?|行号|项次|(?:出表|下载|导出|抓取|采集|爬取|更新).*"
    r"|(?:download|export|crawl|fetch|scrape|update).*|(?:阅读|点击|评论|浏览)[数量]?|views)"
)
_DAY = re.compile(
    r"(?:民国)?(\d{2,4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?![\d/-])"
    r"|(\d{3,4})(\d\d)(\d\d)(?:\.0)?(?:$|[ t])"
)
# A date, but not one that can be read without a guess: day or month first, or Excel's day count.
_UNCLEAR_DAY = re.compile(r"\d\d?([-/. ])\w{1,9}\1\d{2,4}\b|[a-z]{3,9}\.? \d\d?,? \d{4}|4\d{4}$")


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u200b*:]", "", fold(header))


def _found(names: Sequence[str], header: Sequence[str]) -> list[str]:
    by_key = {header_key(name): name for name in reversed(header)}
    return [by_key[name] for name in names if name in by_key]


def known_headers(header: Sequence[str]) -> int:
    return len(_found((*_BODY, *_TITLE, *_ID, *_COMPANY, *_DATE), header))


def is_title(name: str) -> bool:
    return header_key(name) in _TITLE


def text_columns(header: Sequence[str], reading: Reading) -> list[str]:
    """Empty if the header lacks a column that the user named, or has no known one."""
    if not reading.text_columns:
        return _found((*_BODY, *_TITLE), header)[:1]
    found = _found([header_key(name) for name in reading.text_columns], header)
    return found if len(found) == len(reading.text_columns) else []


@dataclass(frozen=True)
class Columns:
    """A table's headers, by their use. An empty name is no column."""

    header: tuple[str, ...]
    text: tuple[str, ...]
    id: str
    company: str
    date: str

    @staticmethod
    def chosen(header: Sequence[str], reading: Reading) -> "Columns":
        def one(named: str | None, usual: Sequence[str]) -> str:
            if named == "":
                return ""
            found = _found(usual if named is None else [header_key(named)], header)
            if named and not found:
                raise FinSieveError(
                    "There is no column “{name}” among {columns}.",
                    name=named,
                    columns=listing(header),
                )
            return found[0] if found else ""

        return Columns(
            tuple(header),
            tuple(text_columns(header, reading)),
            one(reading.id_column, _ID),
            one(reading.company_column, _COMPANY),
            one(reading.date_column, _DATE),
        )

    def identifying(self) -> list[str]:
        """The columns that, with the text and the date, tell a row without an id from another."""
        names = [self.company, *_found((*_COMPANY, *_TITLE), self.header)]
        if not self.company:
            names = [name for name in self.header if not _PASSING.fullmatch(header_key(name))]
        unused = {"", self.date, *self.text, *_found(_ID, self.header)}
        return sorted(set(names) - unused, key=header_key)


def listing(header: Sequence[str]) -> str:
    return ", ".join(" ".join(name.split())[:20] for name in header[:30])


@lru_cache(maxsize=4096)
def iso_date(cell: str) -> str | None:
    """A date with its year first, in either calendar. Others, such as 01/02/2024, are unclear."""
    folded = fold(cell).strip()
    if not (match := _DAY.match(folded)):
        return None
    year, month, day = (part for part in match.groups() if part)
    if len(year) == 2 and not folded.startswith("民国"):
        return None
    number = int(year) + (1911 if int(year) < 200 else 0)
    try:
        return datetime.date(number, int(month), int(day)).isoformat() if number > 1900 else None
    except ValueError:
        return None


def is_unclear_date(cell: str) -> bool:
    return not iso_date(cell) and bool(_UNCLEAR_DAY.match(fold(cell)))


def company_and_date(fields: Mapping[str, Any]) -> tuple[str | None, str | None]:
    """From the extra fields of a labelled record."""
    company, date = (
        next((str(fields[name] or "") for name in _found(usual, list(fields))), "")
        for usual in (_COMPANY, _DATE)
    )
    return company.strip() or None, iso_date(date)
