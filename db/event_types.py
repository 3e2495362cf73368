"""The workspace's event schema."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select

from core.schema import Schema, starter_schema, type_from_json
from db.acting import require_lead
from db.tables import event_types
from db.workspace import Workspace


def schema_in(connection: Connection) -> Schema:
    stored = connection.scalars(select(event_types.c.definition).order_by(event_types.c.position))
    types = tuple(map(type_from_json, stored))
    return Schema(types) if types else starter_schema()


def load_schema(workspace: Workspace) -> Schema:
    with workspace.reading() as connection:
        return schema_in(connection)


def store_schema(connection: Connection, schema: Schema) -> None:
    require_lead()
    rows = [
        {"key": one.key, "position": position, "definition": asdict(one)}
        for position, one in enumerate(schema.types)
    ]
    connection.execute(delete(event_types))
    connection.execute(insert(event_types), rows)


def extend_schema_in(connection: Connection, roles_by_type: Mapping[str, Iterable[str]]) -> None:
    """Add whichever of these types and roles the schema lacks."""
    schema = stored = schema_in(connection)
    for key, roles in roles_by_type.items():
        schema = schema.extended(key, roles)
    if schema != stored:
        store_schema(connection, schema)
