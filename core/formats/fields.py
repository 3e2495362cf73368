"""Checks shared by the JSON formats."""

import re
from typing import Any, TypeVar

from core.formats.limits import JSON_DEPTH, too_deep
from core.labels import Status
from core.messages import FinSieveError, Message
from core.spans import Span

Expected = TypeVar("Expected")

_EXPECTED: dict[type, Message] = {
    str: Message("a string"),
    list: Message("a list"),
    dict: Message("an object"),
}
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def field(
    record: Any, name: str, kind: type[Expected], default: Expected | None = None
) -> Expected:
    if not isinstance(record, dict):
        raise FinSieveError("Expected an object with “{name}”.", name=name)
    value = default if record.get(name) is None else record[name]
    if not isinstance(value, kind):
        raise FinSieveError("“{name}” must be {kind}.", name=name, kind=_EXPECTED[kind])
    return value


def status_of(record: dict[str, Any]) -> Status:
    name = field(record, "status", str, Status.IMPORTED)
    if name not in list(Status):
        raise FinSieveError(
            "Unknown status “{status}”. Use one of {known}.", status=name, known=", ".join(Status)
        )
    return Status(name)


def whole(number: Any) -> Any:
    """pandas writes 7.0 for 7 once a column has a gap."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def span_in(text: str, offsets: Any) -> Span:
    offsets = list(map(whole, offsets)) if isinstance(offsets, list) else offsets
    if not isinstance(offsets, list) or [type(offset) for offset in offsets] != [int, int]:
        raise FinSieveError("A span must be two whole numbers, [start, end].")
    span = Span(*offsets)
    if not 0 <= span.start < span.end <= len(text):
        raise FinSieveError(
            "The span {span} is empty or outside the text, which has {length} characters.",
            span=str(offsets),
            length=len(text),
        )
    return span


def check_word(text: str, span: Span, word: str) -> None:
    if span.of(text) != word:
        raise FinSieveError(
            "The span {span} holds {found}, not {word}. Offsets count code points, end exclusive.",
            span=str(list(span)),
            found=repr(span.of(text)),
            word=repr(word),
        )


def check_characters(value: Any, depth: int = 0) -> None:
    """JSON can spell half of an emoji, or NUL, which a database or a file cannot then hold."""
    if depth > JSON_DEPTH:
        raise too_deep(JSON_DEPTH)
    if isinstance(value, dict | list):
        for inner in (*value, *value.values()) if isinstance(value, dict) else value:
            check_characters(inner, depth + 1)
    elif isinstance(value, str):
        if half := _HALF_CHARACTER.search(value):
            raise FinSieveError(
                "{escape} is half of a character, probably a cut-off emoji. Remove it.",
                escape=ascii(half.group()),
            )
        if depth and "\0" in value:
            raise FinSieveError("The text holds a NUL character. Remove it.")
