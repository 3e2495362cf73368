"""The tables behind records."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _owner(table: str, name: str, owner: str = "documents") -> list[sa.schema.SchemaItem]:
    return [
        sa.Column(name, sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            [name], [f"{owner}.id"], name=op.f(f"fk_{table}_{name}"), ondelete="CASCADE"
        ),
    ]


def _of_record(table: str, *more_keys: str) -> list[sa.schema.SchemaItem]:
    return [
        *_owner(table, "document_id"),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("document_id", "number", *more_keys, name=op.f(f"pk_{table}")),
    ]


def _index(table: str, *columns: str) -> None:
    op.create_index(op.f(f"ix_{table}_{'_'.join(columns)}"), table, list(columns))


def upgrade() -> None:
    op.create_table(
        "stale_records",
        sa.Column("id", sa.Integer(), nullable=False),
        *_owner("stale_records", "document_id"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_stale_records")),
        sqlite_autoincrement=True,
    )
    _index("stale_records", "document_id")
    op.create_table(
        "records",
        *_of_record("records"),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("stage", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("confidence", sa.Float()),
        sa.Column("date", sa.String()),
        sa.Column("amount", sa.Float()),
        sa.Column("unit", sa.String()),
        sa.Column("bare", sa.Boolean(), nullable=False),
        sa.Column("corrects", sa.Boolean(), nullable=False),
        sa.Column("filer", sa.Text()),
        sa.Column("parties", sa.Text(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
    )
    _index("records", "filer", "corrects")
    op.create_table(
        "record_evidence",
        *_of_record("record_evidence", "passage_id"),
        *_owner("record_evidence", "passage_id", "passages"),
        sqlite_with_rowid=False,
    )
    _index("record_evidence", "passage_id")
    op.create_table(
        "corrections",
        *_of_record("corrections"),
        *_owner("corrections", "earlier_id"),
        sa.Column("earlier_number", sa.Integer(), nullable=False),
        sa.Column("filer", sa.Text(), nullable=False),
    )
    _index("corrections", "filer")
    _index("corrections", "earlier_id")
    op.execute("INSERT INTO stale_records (document_id) SELECT id FROM documents")
