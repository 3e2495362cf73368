"""Stream the workspace's documents, with their labels, to an export."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import Connection, exists, select

from core.documents import Document, Passage, Target
from core.formats.result_tables import Layout
from core.formats.writing import format_named, write_file
from core.labels import Task
from core.schema import Schema
from core.spans import Span
from db.event_types import schema_in
from db.settings import load_settings
from db.states import states_where
from db.tables import documents, imports, passages
from db.workspace import Workspace

_BATCH = 1000


def stored_documents(
    connection: Connection, schema: Schema, tasks: Sequence[Task], *, with_suggestions: bool
) -> Iterator[Document]:
    """Every document, in the order of import."""
    query = select(documents).order_by(documents.c.id)
    for rows in connection.execute(query).partitions(_BATCH):
        found: dict[int, dict[int, Passage]] = {row.id: {} for row in rows}
        within = passages.c.document_id.between(rows[0].id, rows[-1].id)
        for task in tasks:
            for state in states_where(connection, task, within):
                own = found[state.document_id]
                passage = own.setdefault(state.id, Passage(state.span, page=state.page))
                passage.labellings[task] = (
                    state.with_suggestions(schema) if with_suggestions else state.decided
                )
        for row in rows:
            targets = [
                Target(number, Span(*span), rest) for number, span, rest in row.targets or ()
            ]
            own_passages = list(found[row.id].values())
            yield Document(row.record_id, row.text, row.source, own_passages, row.columns, targets)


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
    return Layout(
        schema=schema_in(connection),
        task=task or _competition(connection),
        submission=submission,
        columns=list(dict.fromkeys(name for names in named for name in names)),
        currency=load_settings(workspace).currency,
    )


def export(
    workspace: Workspace,
    format_name: str,
    path: Path,
    *,
    with_suggestions: bool = False,
    submission: bool = False,
    task: Task | None = None,
) -> None:
    """Write one snapshot of the workspace, whole or not at all."""
    chosen = format_named(format_name)
    with workspace.reading() as connection:
        layout = layout_in(workspace, connection, task=task, submission=submission)
        stored = stored_documents(
            connection,
            layout.schema,
            chosen.tasks_for(layout),
            with_suggestions=with_suggestions or submission,
        )
        write_file(chosen, stored, layout, path)
