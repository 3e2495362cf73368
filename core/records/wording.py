"""What wording.toml says of an event type, and the slot that each of its roles fills.

A slot is a role as records compare it: `sub-org` and `sub-per` are one, and so are the buyer of a
收购 and of a 股份股权转让. A type that the file does not know has its roles for slots.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from core.labels import Stage
from core.schema import EventType, Role, ValueKind

DEAL = "deal"
IN_COURT = ("起诉", "判决")
FIGURES = {
    "money": ValueKind.MONEY,
    "number": ValueKind.SHARES,
    "proportion": ValueKind.PROPORTION,
    "own": ValueKind.PROPORTION,
    "date": ValueKind.DATE,
}
_SLOTS = {"amount": "money", "share-org": "proportion"}
_BUYING = re.compile(r"[收并竞回认]购|购买|买入|置入|受让|增持|取得|举牌")
_NOT_PARTIES = {"way", "title", "collateral", "institution"}


class Form(NamedTuple):
    needs: frozenset[str]
    trigger: re.Pattern[str]
    when: re.Pattern[str]


@dataclass(frozen=True, eq=False)
class Wording:
    family: str
    rank: int  # within the family
    words: re.Pattern[str]
    actor: str | None  # the slot of the sentence's subject
    issuer: str | None  # the slot of the company whose shares change hands
    others_act: bool  # the actor is seldom the company that announces it
    slots: dict[str, str]
    labels: dict[str, str]
    later: dict[Stage, re.Pattern[str]]
    forms: list[Form]
    frames: list[tuple[str, str]]  # a trigger, and a pattern around it
    phrases: list[Form]

    def actor_of(self, trigger: str) -> str | None:
        if self.family == DEAL and trigger == "融资":
            return "target"
        return "buyer" if self.family == DEAL and _BUYING.search(trigger) else self.actor

    def slot(self, role: str) -> str:
        plain = _SLOTS.get(role) or role.removesuffix("-org").removesuffix("-per")
        return self.slots.get(plain, plain)


@cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def known_types() -> list[str]:
    return [key for key in _entries() if key != DEAL]


def _form(needs: list[str], trigger: str, when: str = "") -> Form:
    return Form(frozenset(needs), re.compile(trigger), re.compile(when))


@cache
def wording(type_key: str) -> Wording:
    deals = _entries()[DEAL]["family"]
    entry = _entries()[type_key] if type_key in known_types() else {}
    if type_key in deals:
        entry = _entries()[DEAL] | entry
    return Wording(
        family=DEAL if type_key in deals else type_key,
        rank=deals.index(type_key) if type_key in deals else 0,
        words=re.compile(entry.get("words", "")),
        actor=entry.get("actor"),
        issuer=entry.get("issuer"),
        others_act=entry.get("others_act", False),
        slots=entry.get("slots", {}),
        labels=entry.get("labels", {}),
        later={Stage(stage): re.compile(one) for stage, one in entry.get("later", {}).items()},
        forms=[_form(**one) for one in entry.get("forms", ())],
        frames=[(trigger, frame) for trigger, frame in entry.get("frames", ())],
        phrases=[_form(**one) for one in entry.get("phrases", ())],
    )


def is_party(role: Role) -> bool:
    return role.holds is ValueKind.TEXT and role.key not in _NOT_PARTIES


def role_for(event_type: EventType, slot: str, *, person: bool) -> Role | None:
    key = _role_key(event_type.key, tuple(event_type.by_key), slot, person)
    return event_type.by_key[key] if key else None


@cache
def _role_key(type_key: str, role_keys: tuple[str, ...], slot: str, person: bool) -> str | None:
    keys = [key for key in role_keys if wording(type_key).slot(key) == slot]
    return min(keys, key=lambda key: key.endswith("-per") != person, default=None)
