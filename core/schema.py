"""The event schema: which types there are, and which roles each may have.

Labels and models refer to a type or role by its `key`, which never changes. Files use its `name`.
"""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from core.labels import Label, Numeral, Task
from core.messages import FinSieveError


class ValueKind(StrEnum):
    """What a role's words are normalised to."""

    TEXT = "text"
    MONEY = "money"
    SHARES = "shares"
    PROPORTION = "proportion"
    DATE = "date"


@dataclass(frozen=True)
class Role:
    key: str
    name: str
    chinese: str
    english: str
    holds: ValueKind = ValueKind.TEXT
    retired: bool = False


@dataclass(frozen=True)
class EventType:
    key: str
    name: str
    english: str
    roles: tuple[Role, ...] = ()
    retired: bool = False

    @cached_property
    def by_key(self) -> dict[str, Role]:
        return {role.key: role for role in self.roles}

    @cached_property
    def by_name(self) -> dict[str, Role]:
        """Files written before a rename still use the first name, which is the key."""
        return self.by_key | {role.name: role for role in self.roles}

    @property
    def active_roles(self) -> list[Role]:
        return [role for role in self.roles if not role.retired]

    def role_named(self, name: str) -> Role:
        if name not in self.by_name:
            raise FinSieveError(
                "{type} has no role “{role}”. Use one of {known}, or add it (--extend-schema).",
                type=self.name,
                role=name,
                known=", ".join(role.name for role in self.roles),
            )
        return self.by_name[name]


@dataclass(frozen=True)
class Schema:
    types: tuple[EventType, ...]

    @cached_property
    def by_key(self) -> dict[str, EventType]:
        return {one.key: one for one in self.types}

    @cached_property
    def by_name(self) -> dict[str, EventType]:
        return self.by_key | {one.name: one for one in self.types}

    @property
    def active_types(self) -> list[EventType]:
        return [one for one in self.types if not one.retired]

    def kinds(self, task: Task) -> frozenset[str]:
        """What a complete review of a passage covers."""
        if task is Task.NUMERALS:
            return frozenset({Numeral.kind})
        return frozenset(one.key for one in self.active_types)

    def type_named(self, name: str) -> EventType:
        if name not in self.by_name:
            raise FinSieveError(
                "There is no event type “{type}”. Use one of {known}, or add it (--extend-schema).",
                type=name,
                known=", ".join(one.name for one in self.types),
            )
        return self.by_name[name]

    def with_type(self, changed: EventType) -> "Schema":
        """This schema with a type added, or put in the place of the one that has its key."""
        return Schema(tuple((self.by_key | {changed.key: changed}).values()))

    def extended(self, type_name: str, role_names: Iterable[str]) -> "Schema":
        """This schema, with whichever of the type and its roles it lacks."""
        known = self.by_name.get(type_name) or EventType(type_name, type_name, type_name)
        missing = [name for name in dict.fromkeys(role_names) if name not in known.by_name]
        if type_name in self.by_name and not missing:
            return self
        roles = (*known.roles, *(Role(name, name, name, name) for name in missing))
        return self.with_type(replace(known, roles=roles))

    def offered(self, suggestions: Iterable[Label]) -> Iterator[Label]:
        """Suggestions without the types and roles that are retired or unknown here."""
        for label in suggestions:
            if isinstance(label, Numeral):
                yield label
            elif (event_type := self.by_key.get(label.type)) and not event_type.retired:
                roles = {role.key for role in event_type.active_roles}
                kept = tuple(one for one in label.arguments if one.role in roles)
                yield label if len(kept) == len(label.arguments) else replace(label, arguments=kept)


def type_from_json(stored: dict[str, Any]) -> EventType:
    roles = tuple(Role(**role | {"holds": ValueKind(role["holds"])}) for role in stored["roles"])
    return replace(EventType(**stored), roles=roles)


@cache
def starter_schema() -> Schema:
    """The ten FewFC types, with which every workspace begins."""
    path = Path(__file__).parent / "starters" / "schema.toml"
    types = []
    for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
        english = entry.pop("english")
        roles = tuple(
            Role(key, key, chinese, label, ValueKind(holds))
            for key, (chinese, label, holds) in entry.items()
        )
        types.append(EventType(name, name, english, roles))
    return Schema(tuple(types))
