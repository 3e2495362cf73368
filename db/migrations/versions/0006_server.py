"""Word of where the trainer runs, and what PostgreSQL needs to behave as SQLite does."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "trainers",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("card", sa.Text()),
        sa.PrimaryKeyConstraint("host", name=op.f("pk_trainers")),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute(
            "CREATE FUNCTION refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            " RAISE integrity_constraint_violation USING MESSAGE = 'decisions are append-only';"
            " END $$"
        )
        op.execute(
            "CREATE TRIGGER decisions_append_only BEFORE UPDATE ON decisions"
            " FOR EACH ROW EXECUTE FUNCTION refuse_update()"
        )
        # Every retrain spends an id on every passage, but a row lasts only moments.
        op.execute("ALTER SEQUENCE backlog_id_seq CYCLE")
