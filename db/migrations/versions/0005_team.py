"""Authors of decisions, double review, and who has which passage in hand."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("author", sa.String()))
    op.add_column("decisions", sa.Column("decided_by", sa.String()))
    op.add_column("decisions", sa.Column("opinions", sa.Text()))
    op.add_column("decisions", sa.Column("unsettled", sa.String()))
    op.create_index(op.f("ix_decisions_unsettled"), "decisions", ["unsettled"])
    op.create_table(
        "holds",
        sa.Column("passage_id", sa.Integer(), nullable=False),
        sa.Column("tab", sa.String(), nullable=False),
        sa.Column("holder", sa.String(), nullable=False),
        sa.Column("task", sa.String(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["passage_id"], ["passages.id"], name=op.f("fk_holds_passage_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("passage_id", "tab", "holder", name=op.f("pk_holds")),
    )
