"""Add the events that forms and set phrases state to a model's suggestions."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from core.labels import Label
from core.records.forms import with_stated
from core.spans import Span
from db.tables import documents, passages
from db.workspace import Workspace


def with_stated_events(
    workspace: Workspace, suggested: Mapping[int, Sequence[Label]]
) -> dict[int, Sequence[Label]]:
    """By passage."""
    asked = select(passages.c["id", "document_id", "start", "end"]).where(
        passages.c.id.in_(suggested)
    )
    with workspace.reading() as connection:
        rows = connection.execute(asked.order_by(passages.c.id)).all()
        own = documents.c.id.in_({row.document_id for row in rows})
        texts = {
            key: text
            for key, text in connection.execute(select(documents.c["id", "text"]).where(own))
        }
    return dict(suggested) | {
        row.id: with_stated(suggested[row.id], texts[row.document_id], Span(row.start, row.end))
        for row in rows
    }
