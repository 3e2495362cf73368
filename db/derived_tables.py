"""Tables that are worked out from decisions and suggestions, so that pages can ask quickly."""

from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, Text

from db.columns import Kinds, Labels
from db.tables import metadata


def _passage(*, primary_key: bool = False) -> Column[int]:
    key = ForeignKey("passages.id", ondelete="CASCADE")
    return Column("passage_id", key, nullable=False, primary_key=primary_key)


# Passages whose `findings` and `disagreements` are out of date. db/indexing.py works them off.
backlog = Table(
    "backlog",
    metadata,
    Column("id", Integer, primary_key=True),
    _passage(),
    Column("task", String, nullable=False),
    Index(None, "passage_id"),
    sqlite_autoincrement=True,
)

# A row per event or numeral: the decided ones, and the suggestions that are still open.
findings = Table(
    "findings",
    metadata,
    Column("task", String, primary_key=True),
    _passage(primary_key=True),
    Column("number", Integer, primary_key=True),  # its place among the passage's labels
    Column("kind", String, nullable=False),  # an event type's key, or a numeral's category
    Column("status", String, nullable=False),
    Column("confidence", Float),
    Column("claim", Boolean, nullable=False),
    Column("company", Text),
    Column("date", String),
    Column("amount", Float),
    Column("unit", String),
    Column("bare", Boolean, nullable=False),  # a plain 元, which the currency setting overrules
    Column("metric", String),
    Column("period", String),
    Column("word", Text, nullable=False),
    Column("parties", Text, nullable=False),  # every company and person named, a line each
    Column("arguments", JSON, nullable=False),  # each role's key, with its words
    Index(None, "passage_id"),
    sqlite_with_rowid=False,
)

disagreements = Table(
    "disagreements",
    metadata,
    _passage(primary_key=True),
    Column("task", String, primary_key=True),
    Column("kinds", Kinds, nullable=False),  # on which the suggestions and the labels differ
)

# The suggestions that were on screen at a passage's review. A retrain replaces the originals.
shown = Table(
    "shown",
    metadata,
    _passage(primary_key=True),
    Column("task", String, primary_key=True),
    Column("model_version_id", ForeignKey("model_versions.id"), nullable=False),
    Column("confidence", Float, nullable=False),  # of the passage's least confident suggestion
    Column("labels", Labels, nullable=False),
)
