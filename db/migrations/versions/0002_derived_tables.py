"""The tables behind Explore, the disagreement queue and bulk accept's precision."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _of_passage(table: str) -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("task", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["passage_id"], ["passages.id"], name=op.f(f"fk_{table}_passage_id"), ondelete="CASCADE"
        ),
    ]


def upgrade() -> None:
    op.create_table(
        "backlog",
        sa.Column("id", sa.Integer(), nullable=False),
        *_of_passage("backlog"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_backlog")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_backlog_passage_id"), "backlog", ["passage_id"])
    op.create_table(
        "findings",
        *_of_passage("findings"),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("confidence", sa.Float()),
        sa.Column("claim", sa.Boolean(), nullable=False),
        sa.Column("company", sa.Text()),
        sa.Column("date", sa.String()),
        sa.Column("amount", sa.Float()),
        sa.Column("unit", sa.String()),
        sa.Column("bare", sa.Boolean(), nullable=False),
        sa.Column("metric", sa.String()),
        sa.Column("period", sa.String()),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("parties", sa.Text(), nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("task", "passage_id", "number", name=op.f("pk_findings")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_findings_passage_id"), "findings", ["passage_id"])
    op.create_table(
        "disagreements",
        *_of_passage("disagreements"),
        sa.Column("kinds", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("passage_id", "task", name=op.f("pk_disagreements")),
    )
    op.create_table(
        "shown",
        *_of_passage("shown"),
        sa.Column("model_version_id", sa.Integer(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("labels", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["model_version_id"], ["model_versions.id"], name=op.f("fk_shown_model_version_id")
        ),
        sa.PrimaryKeyConstraint("passage_id", "task", name=op.f("pk_shown")),
    )
    op.execute(
        "INSERT INTO backlog (passage_id, task)"
        " SELECT passage_id, task FROM suggestions UNION SELECT passage_id, task FROM standings"
    )
