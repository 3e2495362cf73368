"""`brat`: standoff annotation, in and out, as a zip of .txt and .ann files.

A .meta file beside them holds what brat has no place for: the id, the coverage and other columns.
"""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from core.documents import Document
from core.formats.archives import members, open_archive, unpacked
from core.formats.ccks import ccks_documents, ccks_record, from_other_tool, mention
from core.formats.fields import check_word, span_in
from core.formats.json_records import Record, json_records
from core.formats.source import Reading, Source
from core.labels import TRIGGER, Status
from core.messages import FinSieveError
from core.schema import Schema
from core.spans import Span

_TEXT_BOUND = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_EVENT = re.compile(r"(E\S*)\t((?:[^\s:]+:[^\s:]+(?:\s+|$))+)")
_STATUS = re.compile(r"A\S*\tStatus (E\S*) (\S+)\s*")
_RELATION = re.compile(r"R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_LINE_END = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def _name(name: str) -> str:
    return re.sub(r"[\s:,|]", "_", name)


def read_brat(source: Source, reading: Reading) -> list[Document]:
    archive = open_archive(source)
    files = members(archive)

    def records() -> Iterator[Record]:
        for name in files:
            if not name.endswith(".ann") or PurePosixPath(name).name.startswith("."):
                continue
            stem = name.removesuffix(".ann")
            annotations, text, meta = (
                unpacked(archive, files[one], one) if one in files else None
                for one in (name, f"{stem}.txt", f"{stem}.meta")
            )
            if not (annotations and text):
                raise FinSieveError("{file} needs its .txt file beside it.", file=name)
            fields: dict[str, Any] = {"id": stem}
            for _, given in (
                json_records(meta, Reading(reading.schema, encoding="utf-8")) if meta else ()
            ):
                fields |= given
            content = text.decoded(reading.encoding or "utf-8")
            if text.data.startswith(b"\xef\xbb\xbf"):  # brat counts the mark as a character
                content = "\ufeff" + content
            events = _events(annotations, content, reading)
            yield name, from_other_tool(fields, content, events)

    return ccks_documents(records(), source.name, reading)


def _span(offsets: str, word: str | None, text: str) -> Span:
    pieces = [Span(*map(int, piece.split())) for piece in offsets.split(";")]
    span = span_in(text, [pieces[0].start, pieces[-1].end])
    said = "".join(piece.of(text) for piece in pieces)
    if word is not None and "".join(said.split()) != "".join(word.split()):
        check_word(text, span, word)
    if "".join(said.split()) != "".join(span.of(text).split()):
        raise FinSieveError("A span in several pieces cannot be stored. Make it one piece.")
    return span


def _events(annotations: Source, text: str, reading: Reading) -> list[dict[str, Any]]:
    """Events are E lines, or entities labelled with an event type and their R lines."""
    types = {_name(name): name for name in reading.schema.by_name}
    entities: dict[str, tuple[str, Span]] = {}
    linked: dict[str, tuple[int, list[list[str]]]] = {}  # the line, and [role, entity] pairs
    relations, statuses = [], {}
    for number, line in enumerate(annotations.decoded(reading.encoding or "utf-8").split("\n"), 1):
        line = line.rstrip("\r")
        try:
            if match := _TEXT_BOUND.fullmatch(line):
                entities[match[1]] = match[2], _span(match[3], match[4], text)
            elif match := _EVENT.fullmatch(line):
                linked[match[1]] = number, [pair.split(":") for pair in match[2].split()]
            elif match := _STATUS.fullmatch(line):
                statuses[match[1]] = match[2]
            elif match := _RELATION.fullmatch(line):
                relations.append(match.groups())
            elif line.strip() and line[0] not in "AMN#*":
                raise FinSieveError("This is not a line of brat's standoff format.")
        except FinSieveError as error:
            raise error.at(annotations.line(number)) from None
    used = {key for _, pairs in linked.values() for _, key in pairs}
    for key, (label, _) in entities.items():
        if label in types and key not in used:
            own = [[role, argument] for role, trigger, argument in relations if trigger == key]
            linked[key] = 1, [[label, key], *own]

    events = []
    for key, (number, pairs) in linked.items():
        name = types.get(pairs[0][0], pairs[0][0])
        known = reading.schema.by_name.get(name)
        roles = {_name(role): role for role in (known.by_name if known else ())}
        mentions: list[dict[str, Any]] = []
        for role, target in pairs:
            target = linked[target][1][0][1] if target in linked else target  # an event's trigger
            if target not in entities:
                fault = FinSieveError("{id} is referred to, but not defined.", id=target)
                raise fault.at(annotations.line(number))
            role = role if role in roles else role.rstrip("0123456789")  # brat numbers repeats
            role = roles.get(role, role) if mentions else TRIGGER
            mentions.append(mention(text, entities[target][1], role))
        status = {"status": statuses[key]} if key in statuses else {}
        events.append({"type": name, "mentions": mentions, **status})
    return events


def _annotation_lines(events: list[dict[str, Any]]) -> Iterator[str]:
    ids: dict[tuple[Any, ...], str] = {}
    for number, event in enumerate(events, 1):
        pairs: list[str] = []
        roles: list[str] = []
        for one in event["mentions"]:
            role = _name(one["role"] if pairs else event["type"])
            key = ("Argument" if pairs else role, *one["span"])
            if key not in ids:
                ids[key] = f"T{len(ids) + 1}"
                start, pieces = one["span"][0], []
                for piece in _LINE_END.split(one["word"]):  # a span may not cross a line's end
                    pieces.append(f"{start} {start + len(piece)}")
                    start += len(piece) + 1
                word = _LINE_END.sub(" ", one["word"])
                yield f"{ids[key]}\t{key[0]} {';'.join(pieces)}\t{word}\n"
            roles.append(role)
            pairs.append(f"{role}{roles.count(role) if roles.count(role) > 1 else ''}:{ids[key]}")
        yield f"E{number}\t{' '.join(pairs)}\nA{number}\tStatus E{number} {event['status']}\n"


def _configuration(schema: Schema) -> str:
    events = [
        f"{_name(one.name)}\t" + ", ".join(f"{_name(role.name)}*:Argument" for role in one.roles)
        for one in schema.types
    ]
    overlap = "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"
    status = f"Status\tArg:<EVENT>, Value:{'|'.join(Status)}"
    sections = ["[entities]", "Argument", "[relations]", overlap, "[events]", *events]
    return "\n".join([*sections, "[attributes]", status, ""])


def write_brat(documents: Iterable[Document], schema: Schema, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("annotation.conf", _configuration(schema))
        for number, document in enumerate(documents, 1):
            record = ccks_record(document, schema)
            stem = f"{number:06}-" + re.sub(r"[^\w-]", "_", document.id)[:40]
            archive.writestr(f"{stem}.txt", record.pop("content"))
            archive.writestr(f"{stem}.ann", "".join(_annotation_lines(record.pop("events"))))
            archive.writestr(f"{stem}.meta", json.dumps(record, ensure_ascii=False))
