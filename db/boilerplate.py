"""The passages that stay out of a task's queue unless the reviewer asks for them."""

from collections.abc import Collection

from sqlalchemy import Column, ColumnElement, Connection, ForeignKey, String, Table, exists, select

from core import boilerplate as rules
from core.labels import Task
from db.tables import documents, metadata, passages

boilerplate = Table(
    "boilerplate",
    metadata,
    Column("passage_id", ForeignKey("passages.id", ondelete="CASCADE"), primary_key=True),
    Column("task", String, primary_key=True),
)


def is_boilerplate(task: Task) -> ColumnElement[bool]:
    own = boilerplate.c.passage_id == passages.c.id
    return exists().where(own, boilerplate.c.task == task).correlate(passages)


def boilerplate_among(connection: Connection, task: Task, ids: Collection[int]) -> set[int]:
    """The rows of a `finnum` file are all asked about, so none of them counts."""
    query = select(*passages.c["id", "document_id", "start", "end"]).where(passages.c.id.in_(ids))
    rows = connection.execute(query.order_by(passages.c.id)).all()
    texts = select(documents.c.id, documents.c.text).where(
        documents.c.id.in_({row.document_id for row in rows}), documents.c.targets.is_(None)
    )
    text_of = {row.id: row.text for row in connection.execute(texts)}
    return {
        row.id
        for row in rows
        if row.document_id in text_of
        and rules.is_boilerplate(task, text_of[row.document_id], row.start, row.end)
    }
