"""What a reviewer narrows the workspace to."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

from sqlalchemy import ColumnElement, Text, cast, exists, false, or_, select, type_coerce

from core.labels import Task
from core.schema import Schema
from db.columns import compact_json, has_kind
from db.tables import documents, imports, passages
from db.workspace import Workspace

Condition = ColumnElement[bool]

_MOST_SOURCES = 1000


@dataclass(frozen=True)
class Filter:
    """An empty field narrows nothing."""

    task: Task = Task.EVENTS
    types: frozenset[str] = frozenset()  # keys of event types
    source: str = ""
    text: str = ""  # words that the passage must all hold
    column: str = ""  # an imported column...
    value: str = ""  # ...and what its cell must hold
    claims_only: bool = False
    boilerplate: bool = False  # the queues take it in too

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"types": sorted(self.types)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        words = {
            name: str(stored.get(name) or "") for name in ("source", "text", "column", "value")
        }
        return cls(
            task=Task(stored.get("task", Task.EVENTS)),
            types=frozenset(map(str, stored.get("types") or ())),
            claims_only=bool(stored.get("claims_only")),
            boilerplate=bool(stored.get("boilerplate")),
            **words,
        )

    @property
    def by_type(self) -> bool:
        return self.task is Task.EVENTS and bool(self.types)

    @property
    def by_claim(self) -> bool:
        return self.task is Task.NUMERALS and self.claims_only

    def kinds(self, schema: Schema) -> frozenset[str]:
        """What a review under this filter covers."""
        every = schema.kinds(self.task)
        return every & self.types if self.by_type else every

    def on_passages(self) -> list[Condition]:
        """The conditions on text, source and column, for a query that reads `passages`."""
        own = [passages.c.text.icontains(word, autoescape=True) for word in self.text.split()]
        of_document = [documents.c.source == self.source] if self.source else []
        if self.column and self.value:
            of_document += _cell_holds(self.column, self.value)
        if of_document:
            same = documents.c.id == passages.c.document_id
            own.append(exists().where(same, *of_document).correlate(passages))
        return own


def _cell_holds(column: str, value: str) -> list[Condition]:
    # A JSON path cannot name a column whose heading has a quotation mark or a line break.
    cells, wanted = cast(documents.c["columns"], Text), compact_json(value)[1:-1]
    pattern = rf'(?i)[{{,]{re.escape(compact_json(column))}:"?(?:[^"\\]|\\.)*{re.escape(wanted)}'
    return [cells.icontains(wanted, autoescape=True), cells.regexp_match(pattern)]


def has_any_kind(column: ColumnElement[frozenset[str]], kinds: Iterable[str]) -> Condition:
    return or_(false(), *(has_kind(column, kind) for kind in sorted(kinds)))


def has_field(labels: ColumnElement[Any], **field: object) -> Condition:
    return type_coerce(labels, Text).contains(compact_json(field)[1:-1], autoescape=True)


def has_claim(labels: ColumnElement[Any]) -> Condition:
    return has_field(labels, claim=True)


def has_type(labels: ColumnElement[Any], key: str) -> Condition:
    return has_field(labels, type=key)


def source_names(workspace: Workspace) -> list[str]:
    query = select(documents.c.source).distinct().limit(_MOST_SOURCES)
    with workspace.reading() as connection:
        return sorted(connection.scalars(query))


def column_names(workspace: Workspace) -> list[str]:
    with workspace.reading() as connection:
        named = connection.scalars(select(imports.c["columns"]).order_by(imports.c.id))
        return list(dict.fromkeys(name for names in named for name in names))
