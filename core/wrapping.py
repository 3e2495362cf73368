"""Tell a line that was wrapped from one that ended, and a table's row from prose."""

import re
from collections.abc import Sequence
from itertools import pairwise

LIST_MARK = (
    r"(?:\d{1,2}(?:\.(?!\d)|\.(?=\d{3,4}年)|[、．)）])|[(（](?:\d{1,2}|[一二三四五六七八九十]{1,3}|[A-Za-z])[)）]"
    r"|[一二三四五六七八九十壹貳參肆]{1,3}、|[A-Za-z][.、)](?![A-Za-z])|[①-⒛•●■◆◇□▪➢►※\uf06c-\uf0fc]"
    r"|第[一二三四五六七八九十\d]{1,3}[章节節条條]\s|\d{1,2}(?:\.\d{1,2}){1,3}\s+(?![万萬亿億元%％倍个個]))"
)
_ITEM = re.compile(rf"\s*(?:{LIST_MARK}|[-*]\s)")
_FIELD = re.compile(r"\s*[^\s，,。、；;:：()（）]{1,10}[:：]")
_ENDED = re.compile(r"(?:[。！？!?；;:：…]|[a-z]\.)[”’」』）)]*\s*$")
_UNIT = re.compile(r"[\d万萬亿億仟千]\n[万萬亿億仟千]?[元股%％]|\d\n[万萬亿億年月日]|\d,\n\d{3}")
_NUMBER = re.compile(r"[-+(（]?\d[\d,./:-]*[%％)）AEFx]?|[-—–]+|\d?[QH]\d+[AEF]?")
_LEADER = re.compile(r"[.…·]{6}\s*\d+\s*$")
_NARROWEST, _USUAL, _WIDEST = 36, 76, 130  # columns at which people wrap text


def starts_item(line: str) -> bool:
    return bool(_ITEM.match(line))


def may_continue(line: str, following: str) -> bool:
    """False where punctuation or a list mark shows that `line` has ended."""
    return bool(
        line.strip()
        and following.strip()
        and not _ENDED.search(line.rstrip()[-8:])
        and not starts_item(following)
    )


def is_field(line: str) -> bool:
    """A line of a form, such as 电话：…"""
    return bool(_FIELD.match(line))


def must_continue(line: str, following: str) -> bool:
    """True where the break falls inside a bracket or an amount, or beside a comma."""
    line, following = line.strip(), following.strip()
    opened = any(
        line.rfind(a) > line.rfind(b) and b in following for a, b in ("《》", "（）", "()", "「」")
    )
    return (
        opened
        or line[-1] in "，,、（(《「“"
        or following[0] in "，,、。；）)》」”"
        or bool(_UNIT.search(f"{line[-2:]}\n{following[:3]}"))
    )


def joint(line: str, following: str) -> str:
    """What stands between two pieces of one sentence: a space only between Western words."""
    last, first = line[-1:], following[:1]
    words = last.isascii() and first.isascii() and (last.isalpha() or first.isalpha())
    return " " if words and last not in "-(/" and first.isalnum() else ""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_tabular(line: str) -> bool:
    """A row of figures, a chart's axis, or a line of a table of contents."""
    if "。" in line or "，" in line or len(line) > 1000:
        return False
    numbers = [is_number(word) for word in line.split()]
    cells = re.split(r"\s{2,}|\t", line.strip())
    return (
        (bool(numbers) and all(numbers))
        or any(all(numbers[at : at + 3]) for at in range(len(numbers) - 2))
        or (len(cells) > (1 if "\t" in line else 2) and any(map(is_number, cells[1:])))
        or bool(_LEADER.search(line))
    )


def _width(line: str) -> int:
    return len(line.rstrip().encode("gb18030", "replace"))  # two bytes for a wide character


def wrapped_lines(lines: Sequence[str]) -> list[bool]:
    """For each line of plain text, whether its sentence goes on in the next."""
    if len(lines) < 2:
        return [False] * len(lines)
    widths = [_width(line) for line in lines]
    rows = [is_tabular(line) for line in lines]
    full = max(_NARROWEST, 0.7 * min(max(widths), _USUAL))
    wrapped = [False] * len(lines)
    open_ended = [
        may_continue(line, following) and not rows[at] and not rows[at + 1]
        for at, (line, following) in enumerate(pairwise(lines))
    ]
    # A margin shows in sentences that break off at the same width. Headlines have no full stop.
    broken = [widths[at] for at, one in enumerate(open_ended) if one and widths[at] >= full]
    at_margin = sum(width >= max(widths) - 6 for width in broken) if max(widths) <= _WIDEST else 0
    margin = at_margin >= max(2, len(broken) * 0.6) and any("。" in line for line in lines)
    form, sentence = any(map(starts_item, lines)), ""
    for at, (line, following) in enumerate(pairwise(lines)):
        sentence = sentence[-200:] + line if wrapped[at - 1] else line
        if not open_ended[at]:
            # A form's answer, where it is a bare figure, belongs with its question.
            asks = starts_item(sentence) and line.rstrip()[-1:] in (":", "：")
            wrapped[at] = asks and is_number(following) and not rows[at]
            continue
        under_label = at > 0 and lines[at - 1].rstrip().endswith((":", "："))
        in_prose = (
            margin or starts_item(line) or (form and under_label) or wrapped[at - 1] or "。" in line
        )
        new_paragraph = following.startswith("\u3000\u3000") and not starts_item(line)
        wrapped[at] = must_continue(sentence, following) or (
            in_prose
            and full <= widths[at] <= _WIDEST
            and not (is_field(following) or new_paragraph)
        )
    return wrapped
