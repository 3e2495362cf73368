"""Add, rename, retire and bring back event types and roles. Keys never change."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from core.labels import TRIGGER, Numeral
from core.messages import FinSieveError
from core.schema import EventType, Role, Schema, ValueKind
from db.event_types import schema_in, store_schema
from db.indexing import reindex_type
from db.workspace import Workspace

_LONGEST = 40
_COLUMNS = "id event_id event_type record_id stage sentence source page confidence status evidence"
_RESERVED = {TRIGGER, Numeral.kind, "revision", *_COLUMNS.split()}


def _checked(name: str, taken: Iterable[str] = ()) -> str:
    name = name.strip()
    if not name:
        raise FinSieveError("A name cannot be empty.")
    if not all(one.isprintable() or one == "\u3000" for one in name):
        raise FinSieveError("A name must be one line, with no tabs or invisible characters.")
    if len(name) > _LONGEST:
        raise FinSieveError("A name can have at most {most} characters.", most=_LONGEST)
    if name.casefold() in {one.casefold() for one in taken}:
        raise FinSieveError(
            "“{name}” is taken. Retired entries and first names count too.", name=name
        )
    return name


def _file_name(name: str, others: Iterable[EventType | Role]) -> str:
    """A name that files will use."""
    name = _checked(name, [own for one in others for own in (one.key, one.name)])
    if name.casefold() in _RESERVED:
        raise FinSieveError("“{name}” is reserved for exports. Choose another name.", name=name)
    return name


def _edit(workspace: Workspace, change: Callable[[Schema], EventType]) -> EventType:
    with workspace.writing() as connection:
        schema = schema_in(connection)
        changed = change(schema)
        schema = schema.with_type(changed)
        if not schema.active_types:
            raise FinSieveError("At least one event type must stay in use.")
        store_schema(connection, schema)
    return changed


def save_type(workspace: Workspace, key: str | None, name: str, english: str = "") -> EventType:
    """Rename a type, or add one if `key` is None."""

    def change(schema: Schema) -> EventType:
        own = _file_name(name, [one for one in schema.types if one.key != key])
        known = EventType(own, own, own) if key is None else schema.type_named(key)
        return replace(known, name=own, english=_checked(english.strip() or own))

    return _edit(workspace, change)


def retire_type(workspace: Workspace, key: str, *, retired: bool = True) -> None:
    _edit(workspace, lambda schema: replace(schema.type_named(key), retired=retired))
    reindex_type(workspace, key)


def _with_role(event_type: EventType, role: Role) -> EventType:
    return replace(event_type, roles=tuple((event_type.by_key | {role.key: role}).values()))


def save_role(
    workspace: Workspace,
    type_key: str,
    key: str | None,
    name: str,
    *,
    chinese: str = "",
    english: str = "",
    holds: ValueKind | None = None,
) -> None:
    """Rename a role, or add one if `key` is None. `chinese` and `english` are shown on screen."""

    def change(schema: Schema) -> EventType:
        event_type = schema.type_named(type_key)
        others = [one for one in event_type.roles if one.key != key]
        own = _file_name(name, others)
        known = Role(own, own, own, own) if key is None else event_type.role_named(key)
        role = replace(
            known,
            name=own,
            chinese=_checked(chinese.strip() or own, [one.chinese for one in others]),
            english=_checked(english.strip() or own, [one.english for one in others]),
            holds=holds or known.holds,
        )
        return _with_role(event_type, role)

    _edit(workspace, change)
    if key is not None and holds is not None:
        reindex_type(workspace, type_key)


def retire_role(workspace: Workspace, type_key: str, key: str, *, retired: bool = True) -> None:
    def change(schema: Schema) -> EventType:
        event_type = schema.type_named(type_key)
        return _with_role(event_type, replace(event_type.role_named(key), retired=retired))

    _edit(workspace, change)
    reindex_type(workspace, type_key)
