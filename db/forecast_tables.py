"""The tables behind forecasts. `reports` and `figures` are worked out from the text alone."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, String, Table, Text

from db.columns import Moment, now
from db.tables import metadata


def _document(*, primary_key: bool = False) -> Column[int]:
    key = ForeignKey("documents.id", ondelete="CASCADE")
    return Column(
        "document_id", key, nullable=False, primary_key=primary_key, index=not primary_key
    )


# A row for each document whose figures have been read, if it has any or not.
reports = Table(
    "reports",
    metadata,
    _document(primary_key=True),
    Column("company", Text, nullable=False),
    Column("ticker", String, nullable=False),
    Column("author", Text, nullable=False),
    Column("date", String, nullable=False),
    Column("currency", String, nullable=False),  # of a bare 元
)

# core.forecasts.figures.Figure explains the fields.
figures = Table(
    "figures",
    metadata,
    _document(primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, nullable=False),
    Column("passage_id", Integer, nullable=False),
    Column("company", Text, nullable=False, index=True),
    Column("author", Text, nullable=False),
    Column("metric", String, nullable=False),
    Column("period", String, nullable=False),
    Column("value", String, nullable=False),
    Column("value_end", String),
    Column("unit", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("stated", Boolean, nullable=False),
    Column("heading", Integer),
)

# Append-only. The newest row on a figure stands.
figure_decisions = Table(
    "figure_decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    _document(),
    Column("start", Integer, nullable=False),
    Column("action", String, nullable=False),  # a core.forecasts.figures.Ruling
    Column("changes", JSON, nullable=False),  # the fields that were corrected
    Column("reviewer", Text),
    Column("created_at", Moment, nullable=False, default=now),
    sqlite_autoincrement=True,
)
