"""Stream the workspace's documents, with their labels, to an export."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, func, select

from core.documents import Document, Passage, Target
from core.formats.result_tables import Layout
from core.formats.writing import format_named, write_file
from core.labels import Task
from core.messages import Message
from core.progress import Progress, silent
from core.schema import Schema
from core.spans import Span
from db.event_types import schema_in
from db.figure_rulings import rulings_of
from db.filters import Condition
from db.settings import load_settings
from db.states import states_where
from db.submissions import check_complete, checked
from db.tables import decisions, documents, imports, passages
from db.workspace import Workspace

_BATCH_CHARACTERS = 50_000


def _document_rows(connection: Connection) -> Iterator[Row[Any]]:
    """A few to a query, since PostgreSQL's driver holds the whole of an answer in memory."""
    later = select(documents).where(documents.c.id > bindparam("last"))
    query, last = later.order_by(documents.c.id).limit(20), 0
    while rows := connection.execute(query, {"last": last}).all():
        yield from rows
        last = rows[-1].id


def _batches(connection: Connection) -> Iterator[list[Row[Any]]]:
    """By length, since a document may be a sentence or an annual report."""
    batch: list[Row[Any]] = []
    size = 0
    for row in _document_rows(connection):
        batch.append(row)
        size += len(row.text) + 1
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _assembled(
    connection: Connection,
    schema: Schema,
    tasks: Sequence[Task],
    rows: Sequence[Row[Any]],
    within: Condition,
    *,
    with_suggestions: bool,
) -> Iterator[Document]:
    """`within` picks the passages of the documents in `rows`."""
    found: dict[int, dict[int, Passage]] = {row.id: {} for row in rows}
    for task in tasks:
        for state in states_where(connection, task, within):
            own = found[state.document_id]
            passage = own.setdefault(state.id, Passage(state.span, page=state.page))
            passage.decided_by[task] = state.decided_by
            passage.labellings[task] = (
                state.with_suggestions(schema) if with_suggestions else state.decided
            )
    for row in rows:
        yield Document(
            row.record_id,
            row.text,
            row.source,
            list(found[row.id].values()),
            row.columns,
            [Target(number, Span(*span), rest) for number, span, rest in row.targets or ()],
            row.company,
            row.date,
        )


def stored_documents(
    connection: Connection, schema: Schema, tasks: Sequence[Task], *, with_suggestions: bool
) -> Iterator[Document]:
    """Every document, in the order of import."""
    for rows in _batches(connection):
        within = passages.c.document_id.between(rows[0].id, rows[-1].id)
        yield from _assembled(
            connection, schema, tasks, rows, within, with_suggestions=with_suggestions
        )


def numbered_documents(
    connection: Connection, schema: Schema, ids: Collection[int]
) -> Iterator[tuple[int, Document]]:
    """Some documents by their ids, with their events and the suggestions that are open."""
    query = select(documents).where(documents.c.id.in_(ids)).order_by(documents.c.id)
    rows, within = connection.execute(query).all(), passages.c.document_id.in_(ids)
    found = _assembled(connection, schema, [Task.EVENTS], rows, within, with_suggestions=True)
    return zip((row.id for row in rows), found, strict=True)


def _competition(connection: Connection) -> Task:
    """Numerals if the workspace holds `finnum` rows and nothing else."""
    has_others = connection.scalar(select(exists().where(documents.c.targets.is_(None))))
    has_any = connection.scalar(select(exists(documents.select())))
    return Task.NUMERALS if has_any and not has_others else Task.EVENTS


def layout_in(
    workspace: Workspace,
    connection: Connection,
    *,
    task: Task | None = None,
    submission: bool = False,
) -> Layout:
    named = connection.scalars(select(imports.c["columns"]).order_by(imports.c.id))
    rulings = rulings_of(connection)
    signed = any(one.author for own in rulings.values() for one in own.values())
    return Layout(
        rulings=rulings,
        schema=schema_in(connection),
        task=task or _competition(connection),
        submission=submission,
        columns=list(dict.fromkeys(name for names in named for name in names)),
        currency=load_settings(workspace).currency,
        authors=signed
        or bool(connection.scalar(select(exists().where(decisions.c.author.is_not(None))))),
        revision=connection.scalar(select(func.max(decisions.c.id))) or 0,
    )


def _submitted(connection: Connection, schema: Schema, task: Task) -> Iterator[Document]:
    check_complete(connection, task)
    return checked(stored_documents(connection, schema, [task], with_suggestions=True), task)


def check_submission(workspace: Workspace, task: Task) -> None:
    """Raise the fault for which a submission would be refused, if there is one."""
    with workspace.reading() as connection:
        for _ in _submitted(connection, schema_in(connection), task):
            pass


def _reported(stored: Iterator[Document], total: int, progress: Progress) -> Iterator[Document]:
    for done, document in enumerate(stored):
        if done % 100 == 0:
            progress(Message("Exporting"), done, total)
        yield document


def export(
    workspace: Workspace,
    format_name: str,
    path: Path,
    *,
    with_suggestions: bool = False,
    submission: bool = False,
    task: Task | None = None,
    progress: Progress = silent,
) -> None:
    """Write one snapshot of the workspace, whole or not at all."""
    chosen = format_named(format_name)
    workspace.refuse_own_file(path)
    with workspace.reading() as connection:
        layout = layout_in(workspace, connection, task=task, submission=submission)
        tasks = chosen.tasks_for(layout)
        if submission and chosen.competition:
            stored = _submitted(connection, layout.schema, tasks[0])
        else:
            stored = stored_documents(
                connection, layout.schema, tasks, with_suggestions=with_suggestions or submission
            )
        total = connection.execute(select(func.count(documents.c.id))).scalar_one()
        write_file(chosen, _reported(stored, total, progress), layout, path)
