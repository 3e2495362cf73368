"""Export what a search finds, and nothing else."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, select

from core.documents import Document, Passage
from core.formats.writing import format_named, write_file
from core.labels import Labelling, Task
from core.messages import FinSieveError
from core.schema import Schema
from db.derived_tables import findings, records
from db.exploring import Findings, Search
from db.exporting import layout_in, numbered_documents
from db.found_records import Records
from db.indexing import catch_up
from db.regrouping import catch_up_records
from db.states import states_where
from db.tables import documents, passages
from db.workspace import Workspace

# Formats that list labels. The others describe whole documents, which a part would misstate.
TABLES = {Task.EVENTS: ("xlsx", "events-table"), Task.NUMERALS: ("xlsx", "numerals-csv")}
RECORDS = "records-csv"
_BATCH = 50


def _documents(
    connection: Connection, found: Findings, task: Task, schema: Schema
) -> Iterator[Document]:
    wanted: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    keys = select(findings.c.passage_id, findings.c.number).where(*found.conditions).subquery()
    query = select(passages.c.document_id, keys).join(keys, keys.c.passage_id == passages.c.id)
    for document_id, passage_id, number in connection.execute(query):
        wanted[document_id][passage_id].append(number)
    ids = sorted(wanted)
    for start in range(0, len(ids), _BATCH):
        batch, own = ids[start : start + _BATCH], defaultdict(list)
        for state in states_where(connection, task, passages.c.document_id.in_(batch)):
            if numbers := wanted[state.document_id].get(state.id):
                labels = state.with_suggestions(schema).labels
                kept = tuple(one for number, one in enumerate(labels) if number in numbers)
                passage = Passage(state.span, {task: Labelling(kept)}, state.page)
                passage.decided_by[task] = state.decided_by
                own[state.document_id].append(passage)
        rows = select(documents).where(documents.c.id.in_(batch)).order_by(documents.c.id)
        for row in connection.execute(rows):
            document = Document(row.record_id, row.text, row.source, own[row.id], row.columns)
            yield replace(document, company=row.company, date=row.date)


def _export_records(workspace: Workspace, search: Search, path: Path) -> None:
    """Whole documents are grouped again, and the records that were found are written."""
    catch_up_records(workspace)
    query = select(*records.c["document_id", "number"], documents.c.fingerprint).join(documents)
    query = query.where(*Records(workspace, search).conditions)
    with workspace.reading() as connection:
        rows = connection.execute(query).all()
        layout = layout_in(workspace, connection, task=Task.EVENTS)
        layout = replace(layout, records={(row.fingerprint, row.number) for row in rows})
        ids = sorted({row.document_id for row in rows})
        batches = (ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH))
        stored = (
            document
            for batch in batches
            for _, document in numbered_documents(connection, layout.schema, batch)
        )
        write_file(format_named(RECORDS), stored, layout, path)


def export_search(workspace: Workspace, search: Search, format_name: str, path: Path) -> None:
    task = search.filter.task
    if (format_name, task) == (RECORDS, Task.EVENTS):
        return _export_records(workspace, search, path)
    if format_name not in TABLES[task]:
        raise FinSieveError("A search can be exported as {known}.", known=", ".join(TABLES[task]))
    catch_up(workspace, task)
    found = Findings(workspace, search)
    with workspace.reading() as connection:
        layout = replace(layout_in(workspace, connection, task=task), records=set())
        stored = _documents(connection, found, task, layout.schema)
        return write_file(format_named(format_name), stored, layout, path)
