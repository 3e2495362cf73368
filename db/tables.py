"""The tables. A change here needs a migration in db/migrations/versions."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
    Text,
)

from db.columns import Kinds, Labels, Moment, StoredMessage, now
from db.opinions import Opinions

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _created() -> Column[Any]:
    return Column("created_at", Moment, nullable=False, default=now)


def _owner(name: str, target: str, **options: Any) -> Column[int]:
    return Column(name, ForeignKey(target, ondelete="CASCADE"), nullable=False, **options)


settings = Table(
    "settings",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", JSON, nullable=False),
)

event_types = Table(
    "event_types",
    metadata,
    Column("key", String, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("definition", JSON, nullable=False),  # a core.schema.EventType
)

# Ids are never reused: an open tab may still hold the id of a passage that has been deleted.
imports = Table(
    "imports",
    metadata,
    _id(),
    Column("name", Text, nullable=False),
    Column("columns", JSON, nullable=False),  # the names of its documents' other columns
    Column("options", JSON, nullable=False, default=dict),  # how it was read, to resume it
    Column("finished", Boolean, nullable=False, default=False),
    _created(),
    sqlite_autoincrement=True,
)

documents = Table(
    "documents",
    metadata,
    _id(),
    _owner("import_id", "imports.id", index=True),
    Column("fingerprint", String, nullable=False, unique=True),  # of the record id and the text
    Column("record_id", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("company", Text),
    Column("date", String),
    Column("columns", JSON, nullable=False),
    Column("targets", JSON(none_as_null=True)),  # the rows of a finnum file
    Column("text", Text, nullable=False),
    sqlite_autoincrement=True,
)

passages = Table(
    "passages",
    metadata,
    _id(),
    _owner("document_id", "documents.id", index=True),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("page", Integer),
    Column("tabular", Boolean, nullable=False, default=False),
    Column("text_hash", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    sqlite_autoincrement=True,
)

model_versions = Table(
    "model_versions",
    metadata,
    _id(),
    Column("task", String, nullable=False),
    Column("recipe", String, nullable=False),  # "starter" for a model that came with FinSieve
    Column("folder", String, nullable=False, unique=True),  # within the workspace's models/
    Column("active", Boolean, nullable=False, default=False),
    Column("report", JSON, nullable=False),
    _created(),
    sqlite_autoincrement=True,
)

suggestions = Table(
    "suggestions",
    metadata,
    _owner("passage_id", "passages.id", primary_key=True),
    Column("task", String, primary_key=True),
    Column("model_version_id", ForeignKey("model_versions.id"), nullable=False),
    Column("confidence", Float),  # of the least confident label; null if there is none
    Column("doubt", Float, nullable=False),  # how much a review would teach the model
    Column("kinds", Kinds, nullable=False),
    Column("labels", Labels, nullable=False),
    Index(None, "task", "confidence"),
    Index(None, "task", "doubt"),
)

# Append-only: a trigger refuses updates. Each row holds the passage's whole state after it.
decisions = Table(
    "decisions",
    metadata,
    _id(),
    Column("uid", String, unique=True),  # chosen by the sender, so a resent one applies once
    _owner("passage_id", "passages.id"),
    Column("task", String, nullable=False),
    Column("action", String, nullable=False),  # a db.decisions.Action
    Column("origin", String),  # the action that last set the labels; null if nothing has
    Column("previous_id", Integer),  # the passage's decision before this one
    Column("reverts_id", Integer, index=True),  # the decision that an undo or redo takes back
    Column("batch", String, index=True),  # shared by decisions that are undone as one
    Column("model_version_id", ForeignKey("model_versions.id")),  # whose suggestions were shown
    Column("offered", Integer, nullable=False, default=0),  # how many suggestions were shown
    Column("accepted", Integer, nullable=False, default=0),  # and taken unchanged
    Column("flag", Text),  # the note; null if the passage is not flagged
    Column("covers", Kinds, nullable=False),
    Column("labels", Labels, nullable=False),
    _created(),
    Column("author", String),  # an e-mail address; null without sign-in
    Column("decided_by", String),  # the author of the labels, or both authors if two agreed
    Column("opinions", Opinions),
    Column("unsettled", String, index=True),  # a db.opinions.Unsettled
    Index(None, "passage_id", "task"),
    sqlite_autoincrement=True,
)

# Each passage's newest decision.
standings = Table(
    "standings",
    metadata,
    _owner("passage_id", "passages.id", primary_key=True),
    Column("task", String, primary_key=True),
    _owner("decision_id", "decisions.id", index=True),
)

# The passages that each reviewer's tab has been handed.
holds = Table(
    "holds",
    metadata,
    _owner("passage_id", "passages.id", primary_key=True),
    Column("tab", String, primary_key=True),
    Column("holder", String, primary_key=True),
    Column("task", String, nullable=False),
    Column("question", Text, nullable=False),  # the filter and the queue
    Column("position", Integer, nullable=False),
    Column("until", Moment, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    _id(),
    Column("kind", String, nullable=False),
    Column("options", JSON, nullable=False),
    Column("state", String, nullable=False, index=True),
    Column("attempts", Integer, nullable=False, default=0),
    Column("cancel_requested", Boolean, nullable=False, default=False),
    Column("message", StoredMessage),  # the stage while it runs, then the outcome
    Column("fraction", Float),
    Column("seconds_left", Float),
    Column("curve", JSON, nullable=False, default=list),
    _created(),
    Column("finished_at", Moment),
    sqlite_autoincrement=True,
)
