"""The objects of a JSON file: one a line, in an array, or in an array under one key."""

import json
import re
from collections.abc import Iterator
from typing import Any

from core.formats.fields import check_characters
from core.formats.limits import JSON_DEPTH, check_rows, too_deep
from core.formats.source import Reading, Source
from core.messages import FinSieveError, Message

Record = tuple[Message | str, dict[str, Any]]  # its place in the file, and its fields

_VALUE = re.compile(r"[^\s\ufeff\x1a]")  # joined files keep each one's byte-order mark
_WRAPPERS = ("data", "items", "records", "results", "result", "rows", "list", "announcements")
_DECODER = json.JSONDecoder(parse_constant=lambda name: None)  # pandas writes NaN for no value


def json_records(source: Source, reading: Reading) -> Iterator[Record]:
    count, in_arrays = 0, False
    for line, value, suspect in _values(source, source.decoded(reading.encoding)):
        rows = None if count and not in_arrays else _unwrapped(value)
        in_arrays = isinstance(rows, list)
        for record in rows if isinstance(rows, list) else [value]:
            count += 1
            check_rows(source.name, count)
            place = source.row(count) if isinstance(rows, list) else source.line(line)
            try:
                if not isinstance(record, dict):
                    raise FinSieveError("Expected an object with “{name}”.", name="content")
                if suspect:
                    check_characters(record)
            except FinSieveError as error:
                raise error.at(place) from None
            yield place, record


def _unwrapped(value: Any) -> Any:
    """The rows of an API's answer, such as {"total": 2, "data": [...]}."""
    if isinstance(value, dict) and not value.keys() & {"id", "content", "text"}:
        for key in _WRAPPERS:
            inner = value.get(key)
            if isinstance(inner, dict):
                inner = next((inner[one] for one in _WRAPPERS if one in inner), None)
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                return inner
    return value


def _values(source: Source, text: str) -> Iterator[tuple[int, Any, bool]]:
    """Each top-level value, its line, and whether it could hold a bad escape or deep nesting."""
    line, start, end = 1, 0, 0
    while found := _VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise too_deep(JSON_DEPTH).at(source.line(line)) from None
        except ValueError as error:
            # A line that is cut short is only found out on the next one.
            one_a_line = text.startswith(('{"', '{ "'), start)
            reason = getattr(error, "msg", type(error).__name__)
            fault = FinSieveError("This is not valid JSON ({reason}).", reason=reason)
            at = line if one_a_line else getattr(error, "lineno", line)
            raise fault.at(source.line(at)) from None
        brackets = text.count("[", start, end) + text.count("{", start, end)
        yield line, value, brackets > JSON_DEPTH or text.find("\\u", start, end) >= 0
