"""The informative queue: doubtful and varied, with a sample of what the model passed over."""

import random
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache
from itertools import count
from typing import Any

from sqlalchemy import Select, func, select

from core.labels import Task
from db.decisions import Action
from db.filters import Condition, has_any_kind
from db.scope import Scope
from db.tables import decisions, passages, suggestions
from db.variety import Candidate, Variety

_POOL = 60
_RECENT = 20
_EVERY = 5  # one passage in this many has no suggestion
_BY_HAND = (Action.REVIEW, Action.OPINION, Action.SKIP)
_COLUMNS = (passages.c.id, passages.c.text, suggestions.c.kinds, suggestions.c.doubt)


def _candidates(scope: Scope, query: Select[Any], size: int) -> list[Candidate]:
    return [Candidate._make(row) for row in scope.connection.execute(query.limit(size))]


def _recent(scope: Scope, held: Collection[int]) -> list[Candidate]:
    """What the reviewer last decided on, then what her browser holds."""
    newest = select(decisions.c.passage_id, decisions.c.action).order_by(decisions.c.id.desc())
    rows = scope.connection.execute(newest.limit(_RECENT))
    ids = [row.passage_id for row in rows if row.action in _BY_HAND][::-1]
    ids += list(held)[-_RECENT:]
    query = scope.select(*_COLUMNS).where(passages.c.id.in_(ids))
    return sorted(_candidates(scope, query, len(ids)), key=lambda one: ids.index(one.id))


def _anywhere(scope: Scope, query: Select[Any], size: int, seed: int) -> list[Candidate]:
    """A run of passages from a random place."""
    chance = random.Random(seed)
    pivot = chance.randint(0, scope.connection.scalar(select(func.max(passages.c.id))) or 0)
    ordered = query.order_by(passages.c.id)
    found = _candidates(scope, ordered.where(passages.c.id >= pivot), size)
    if len(found) < size:
        found += _candidates(scope, ordered.where(passages.c.id < pivot), size - len(found))
    return chance.sample(found, len(found))


def _doubtful(scope: Scope, ordered: Select[Any], size: int) -> list[Candidate]:
    pool = _candidates(scope, ordered, size)
    if len(pool) < size:
        return pool
    kinds = Counter(kind for one in pool for kind in one.kinds & scope.kinds)
    for kind, times in kinds.most_common(1):
        if len(scope.kinds) > 1 and times > size / 2:
            others = ordered.where(~has_any_kind(suggestions.c.kinds, [kind]))
            pool += _candidates(scope, others, size)
    return pool


def informative_ids(
    scope: Scope, among: Condition, limit: int, held: Collection[int], *, decided: bool
) -> Iterator[int]:
    """`among` must leave out the passages that are `held`."""
    # The turn moves on by one with each decision, however few passages are asked for at a time.
    turn = (scope.connection.scalar(select(func.max(decisions.c.id))) or 0) + len(held)
    size, variety = max(_POOL, 2 * limit), Variety(_recent(scope, held))
    query = scope.select(*_COLUMNS, decided=decided).where(among)
    ranked = scope.select(*_COLUMNS, decided=decided, ranked=True).where(among)
    ranked = ranked.order_by(suggestions.c.doubt.desc())
    leads = scope.suggested | scope.named if scope.has_new_type else scope.suggested
    quiet = query.where(~leads)

    @cache
    def pool(name: str) -> list[Candidate]:
        if name == "leads":
            found = _doubtful(scope, ranked.where(leads), size)
            # The most doubtful may all be copies of one sentence.
            more = len(found) >= size
            return found + _anywhere(scope, query.where(leads), size // 2, turn) if more else found
        if scope.task is Task.NUMERALS:
            return []
        if name == "near misses":
            if not scope.filter.by_type:
                return _candidates(scope, ranked.where(~leads), size)
            named = [] if scope.has_new_type else _candidates(scope, quiet.where(scope.named), size)
            return named if len(named) == size else named + pool("sample")
        return _anywhere(scope, quiet, size, turn)

    for place in count(turn + 1):
        misses = "near misses" if place // _EVERY % 2 else "sample"
        order = ("leads", misses) if place % _EVERY else (misses, "leads")
        picks = (variety.pick(pool(name), by_doubt=name == "leads") for name in order)
        picked = next((one for one in picks if one is not None), None)
        if picked is None:
            return
        yield picked
