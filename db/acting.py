"""Who is acting. Decisions take their author from here, and a lead's actions their permission."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from core.messages import FinSieveError


@dataclass(frozen=True)
class Person:
    email: str | None
    lead: bool = False


# Whoever can open the workspace's folder: a single analyst, a command, the trainer.
OWNER = Person(None, lead=True)
NOBODY = Person(None)

_named: ContextVar[Person | None] = ContextVar("acting", default=None)
_find: Callable[[], Person] | None = None


def find_people_with(find: Callable[[], Person]) -> None:
    """For Streamlit, whose callbacks and dialogs run outside any block that could name a person."""
    global _find
    _find = find


@contextmanager
def acting_as(person: Person) -> Iterator[None]:
    token = _named.set(person)
    try:
        yield
    finally:
        _named.reset(token)


def acting() -> Person:
    return _named.get() or (_find() if _find else OWNER)


def require_lead() -> None:
    if not acting().lead:
        raise FinSieveError("Only a lead can do this.")
