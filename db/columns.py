"""Column types that store the product's own values."""

import json
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, DateTime, Dialect, Text, TypeDecorator, type_coerce

from core.labels import Label, label_from_json
from core.messages import Message


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def now() -> datetime:
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so it is put back on reading."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Labels(TypeDecorator[tuple[Label, ...]]):
    """Labels as JSON, with document offsets. An outer join's missing row reads as none."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[Label, ...] | None, dialect: Dialect) -> str:
        return compact_json([label.to_json() for label in value or ()])

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Label, ...]:
        return tuple(map(label_from_json, json.loads(value))) if value and value != "[]" else ()


class Kinds(TypeDecorator[frozenset[str]]):
    """A set of label kinds, each between line breaks, so that any database can search it."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: frozenset[str] | None, dialect: Dialect) -> str:
        return "".join(f"\n{kind}\n" for kind in sorted(value or ()))

    def process_result_value(self, value: str | None, dialect: Dialect) -> frozenset[str]:
        return frozenset(filter(None, (value or "").split("\n")))


def has_kind(column: ColumnElement[frozenset[str]], kind: str) -> ColumnElement[bool]:
    return type_coerce(column, Text).contains(f"\n{kind}\n", autoescape=True)


class StoredMessage(TypeDecorator[Message]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> str | None:
        return compact_json(value.to_json()) if value else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> Message | None:
        return Message.from_json(json.loads(value)) if value else None
