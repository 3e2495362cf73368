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


def _document(name: str = "document_id", *, primary_key: bool = True) -> Column[int]:
    key = ForeignKey("documents.id", ondelete="CASCADE")
    return Column(name, key, nullable=False, primary_key=primary_key)


# Documents whose `records` are out of date. db/regrouping.py works them off.
stale_records = Table(
    "stale_records",
    metadata,
    Column("id", Integer, primary_key=True),
    _document(primary_key=False),
    Index(None, "document_id"),
    sqlite_autoincrement=True,
)

# A row per real event. Its columns mean what those of `findings` do.
records = Table(
    "records",
    metadata,
    _document(),
    Column("number", Integer, primary_key=True),  # from 1, as in `records-csv`
    Column("kind", String, nullable=False),
    Column("stage", String, nullable=False),
    Column("status", String, nullable=False),
    Column("confidence", Float),
    Column("date", String),
    Column("amount", Float),
    Column("unit", String),
    Column("bare", Boolean, nullable=False),
    Column("corrects", Boolean, nullable=False),  # its document is a correction
    Column("filer", Text),  # as a key that every spelling of the name shares
    Column("parties", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Index(None, "filer", "corrects"),
)

record_evidence = Table(
    "record_evidence",
    metadata,
    _document(),
    Column("number", Integer, primary_key=True),
    _passage(primary_key=True),
    Index(None, "passage_id"),
    sqlite_with_rowid=False,
)

# Which earlier record each correction replaces.
corrections = Table(
    "corrections",
    metadata,
    _document(),
    Column("number", Integer, primary_key=True),
    _document("earlier_id", primary_key=False),
    Column("earlier_number", Integer, nullable=False),
    Column("filer", Text, nullable=False, index=True),
    Index(None, "earlier_id"),
)
