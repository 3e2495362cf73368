"""Bring `records` up to date, a document at a time.

Indexing a passage only marks its document, so a long filing is grouped once and not for each of
its passages. The trainer works the marks off when it has suggested, and Explore does the rest.
"""

import time
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from core.documents import Document
from core.labels import Task
from core.numerals.units import YUAN, is_money
from core.records.corrections import Trace, corrected_records
from core.records.names import name_key
from core.records.record import Record, records_of
from db.derived_tables import corrections, record_evidence, records, stale_records
from db.event_types import schema_in
from db.exporting import numbered_documents
from db.finding_rows import amount_fields
from db.indexing import catch_up
from db.tables import documents, passages
from db.workspace import Workspace

_CHUNK = 200  # marks
_CHUNK_CHARACTERS = 40_000

Row = dict[str, Any]


def _row(record: Record, document: Document) -> Row:
    text = document.text
    facts = [fact for own in record.roles.values() for fact in own]
    values = [fact.value for fact in facts if fact.value]
    money = next((one for one in values if is_money(one.unit)), None)
    days = (one.value for one in values if isinstance(one.value, str) and one.value[0] != "-")
    written = (fact.words(text) for fact in facts if fact.party)
    return {
        "kind": record.type,
        "stage": record.stage,
        "status": record.status,
        "confidence": record.confidence,
        "date": next(days, document.date),
        **{"amount": None, "unit": None, "bare": False} | amount_fields(money, text),
        "corrects": record.corrects,
        "filer": name_key(record.filer) if record.filer else None,
        "parties": "\n".join(dict.fromkeys([*record.names, *written, record.filer or ""])),
        "details": {
            "roles": record.said(text),
            "conflicts": record.disputed(text),
            "names": record.names,
            "filer": record.filer,
            "corrected": record.corrected,
        },
    }


def _link_corrections(connection: Connection, filers: Collection[str]) -> None:
    connection.execute(delete(corrections).where(corrections.c.filer.in_(filers)))
    correcting = select(records.c.filer).where(records.c.filer.in_(filers), records.c.corrects)
    query = (
        select(records, documents.c.date.label("written"))
        .join_from(records, documents)
        .where(records.c.filer.in_(set(connection.scalars(correcting))))
    )
    found = {(row.document_id, row.number): row for row in connection.execute(query)}
    traces = (
        Trace(key, key[0], row.written, row.filer, row.kind, row.details["names"], row.corrects)
        for key, row in sorted(found.items())
    )
    links = [
        dict(zip(corrections.c.keys(), (*later, *earlier, found[later].filer), strict=True))
        for later, earlier in corrected_records(traces).items()
    ]
    if links:
        connection.execute(insert(corrections), links)


def _regroup(workspace: Workspace, ids: Collection[int]) -> None:
    found: list[Row] = []
    evidence: list[Row] = []
    with workspace.reading() as connection:
        own = stale_records.c.document_id.in_(ids)
        marks = connection.scalars(select(stale_records.c.id).where(own)).all()
        schema = schema_in(connection)
        stored = list(numbered_documents(connection, schema, ids))
        query = select(*passages.c["document_id", "start", "id"])
        rows = connection.execute(query.where(passages.c.document_id.in_(ids)))
        passage_ids = {(row.document_id, row.start): row.id for row in rows}
    for document_id, document in stored:
        for number, record in enumerate(records_of(document, schema, YUAN), 1):
            key = {"document_id": document_id, "number": number}
            found.append(key | _row(record, document))
            starts = {document.passage_at(one.start).span.start for one in record.evidence}
            evidence += (key | {"passage_id": passage_ids[document_id, one]} for one in starts)
    with workspace.writing() as connection:
        # A mark is gone if someone else has worked it off, or its import was deleted.
        clearing = delete(stale_records).where(stale_records.c.id.in_(marks))
        due = set(connection.scalars(clearing.returning(stale_records.c.document_id)))
        filers = set(
            connection.scalars(select(records.c.filer).where(records.c.document_id.in_(due)))
        )
        for table, made in ((records, found), (record_evidence, evidence)):
            connection.execute(delete(table).where(table.c.document_id.in_(due)))
            if fresh := [row for row in made if row["document_id"] in due]:
                connection.execute(insert(table), fresh)
        _link_corrections(connection, (filers | {row["filer"] for row in found}) - {None})


def _chunks(connection: Connection) -> Iterator[tuple[list[int], int]]:
    """The documents that were marked last, and how many characters each chunk of them has."""
    newest = select(stale_records.c.document_id).order_by(stale_records.c.id.desc()).limit(_CHUNK)
    query = select(documents.c.id, func.length(documents.c.text))
    chunk, size = list[int](), 0
    for key, length in connection.execute(query.where(documents.c.id.in_(newest))).all():
        if chunk and size + length > _CHUNK_CHARACTERS:
            yield chunk, size
            chunk, size = [], 0
        chunk, size = [*chunk, key], size + length
    if chunk:
        yield chunk, size


def catch_up_records(
    workspace: Workspace, *, seconds: float = float("inf"), long_ones: bool = True
) -> int:
    """Work for about this long, stopping at a long document if told to. Returns what is left."""
    deadline = time.monotonic() + seconds
    left = catch_up(workspace, Task.EVENTS, seconds=seconds)
    while True:
        with workspace.reading() as connection:
            chunks = list(_chunks(connection))
        if not chunks:
            return left
        for ids, size in chunks:
            if time.monotonic() > deadline or (size > _CHUNK_CHARACTERS and not long_ones):
                with workspace.reading() as connection:
                    stale = select(func.count(stale_records.c.document_id.distinct()))
                    return left + (connection.scalar(stale) or 0)
            _regroup(workspace, ids)
