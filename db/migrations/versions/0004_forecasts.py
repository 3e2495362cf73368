"""The tables behind forecasts, and the marks that keep boilerplate out of the queues."""

import sqlalchemy as sa
from alembic import op

from core.boilerplate import is_boilerplate
from core.labels import Task

revision = "0004"
down_revision = "0003"


def _owner(table: str, owner: str) -> list[sa.schema.SchemaItem]:
    name = f"{owner}_id"
    return [
        sa.Column(name, sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            [name], [f"{owner}s.id"], name=op.f(f"fk_{table}_{name}"), ondelete="CASCADE"
        ),
    ]


def _required(
    kind: sa.types.TypeEngine[str] | sa.Integer, *names: str
) -> list[sa.schema.SchemaItem]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _mark_boilerplate(table: sa.Table) -> None:
    connection = op.get_bind()
    texts = sa.text("SELECT id, text FROM documents WHERE targets IS NULL")
    spans = sa.text('SELECT id, start, "end" FROM passages WHERE document_id = :id')
    marks = [
        {"passage_id": passage_id, "task": task}
        for document_id, text in connection.execute(texts)
        for passage_id, start, end in connection.execute(spans, {"id": document_id})
        for task in Task
        if is_boilerplate(task, text, start, end)
    ]
    op.bulk_insert(table, marks)


def upgrade() -> None:
    op.create_table(
        "reported_companies",
        *_owner("reported_companies", "document"),
        *_required(sa.Text(), "key", "name"),
        sa.PrimaryKeyConstraint("document_id", "key", name=op.f("pk_reported_companies")),
    )
    op.create_index(op.f("ix_reported_companies_key"), "reported_companies", ["key"])
    op.create_table(
        "reported_up_to",
        *_owner("reported_up_to", "import"),
        *_required(sa.Integer(), "document_id"),
        sa.PrimaryKeyConstraint("import_id", name=op.f("pk_reported_up_to")),
    )
    op.create_table(
        "figure_decisions",
        *_required(sa.Integer(), "id", "start"),
        *_owner("figure_decisions", "document"),
        *_required(sa.String(), "standing"),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("author", sa.String()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_figure_decisions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_figure_decisions_document_id"), "figure_decisions", ["document_id"])
    boilerplate = op.create_table(
        "boilerplate",
        *_owner("boilerplate", "passage"),
        *_required(sa.String(), "task"),
        sa.PrimaryKeyConstraint("passage_id", "task", name=op.f("pk_boilerplate")),
    )
    _mark_boilerplate(boilerplate)
