"""Add the events that forms and set phrases state to a model's suggestions."""

from collections.abc import Mapping

from sqlalchemy import select

from core.records.forms import with_stated
from core.spans import Span
from db.suggestions import Suggested
from db.tables import documents, passages
from db.workspace import Workspace


def with_stated_events(
    workspace: Workspace, suggested: Mapping[int, Suggested]
) -> dict[int, Suggested]:
    """By passage."""
    asked = select(*passages.c["id", "document_id", "start", "end"]).where(
        passages.c.id.in_(suggested)
    )
    with workspace.reading() as connection:
        rows = connection.execute(asked.order_by(passages.c.id)).all()
        own = documents.c.id.in_({row.document_id for row in rows})
        texts = dict(connection.execute(select(documents.c.id, documents.c.text).where(own)).all())
    completed = dict(suggested)
    for passage_id, document_id, start, end in rows:
        labels, doubt = suggested[passage_id]
        completed[passage_id] = Suggested(
            with_stated(labels, texts[document_id], Span(start, end)), doubt
        )
    return completed
