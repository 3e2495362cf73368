"""The tables behind forecasts. Figures are not stored: they are read from the text when wanted."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, String, Table, Text

from db.columns import Moment, now
from db.tables import metadata

# The companies of which each document states figures.
reported_companies = Table(
    "reported_companies",
    metadata,
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("key", Text, primary_key=True, index=True),  # the same for every spelling of the name
    Column("name", Text, nullable=False),
)

# How far each import has been read for that table.
reported_up_to = Table(
    "reported_up_to",
    metadata,
    Column("import_id", ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True),
    Column("document_id", Integer, nullable=False),
)

# Only ever appended. The newest row on a figure stands, and holds all of its corrections.
figure_decisions = Table(
    "figure_decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column(
        "document_id", ForeignKey("documents.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("start", Integer, nullable=False),  # the figure's, or -1 for all of the document's
    Column("standing", String, nullable=False),  # a core.forecasts.figures.Standing
    Column("changes", JSON, nullable=False),
    Column("author", String),  # an e-mail address; null without sign-in
    Column("created_at", Moment, nullable=False, default=now),
    sqlite_autoincrement=True,
)
