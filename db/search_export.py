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
from db.derived_tables import findings
from db.exploring import Findings, Search
from db.exporting import layout_in
from db.indexing import catch_up
from db.states import states_where
from db.tables import documents, passages
from db.workspace import Workspace

# Formats that list labels. The others describe whole records, which a part would misstate.
TABLES = {Task.EVENTS: ("xlsx", "events-table"), Task.NUMERALS: ("xlsx", "numerals-csv")}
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


def export_search(workspace: Workspace, search: Search, format_name: str, path: Path) -> None:
    task = search.filter.task
    if format_name not in TABLES[task]:
        raise FinSieveError("A search can be exported as {known}.", known=", ".join(TABLES[task]))
    catch_up(workspace, task)
    found = Findings(workspace, search)
    with workspace.reading() as connection:
        layout = layout_in(workspace, connection, task=task)
        stored = _documents(connection, found, task, layout.schema)
        write_file(format_named(format_name), stored, layout, path)
