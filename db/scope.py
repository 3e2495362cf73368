"""The conditions from which the queues are made, for one filter."""

from functools import cached_property
from typing import Any

from sqlalchemy import Connection, Select, and_, exists, false, or_, select, true

from core.labels import Task
from db.acting import acting
from db.boilerplate import is_boilerplate
from db.columns import has_kind, now
from db.event_types import schema_in
from db.filters import Condition, Filter, has_any_kind, has_claim, has_field, has_type
from db.opinions import Unsettled
from db.tables import decisions, holds, passages, standings, suggestions

_SAMPLE = 20  # a review narrowed to some types takes one in this many of the other passages


def held_by_others(task: Task) -> Condition:
    email = acting().email
    if email is None:
        return false()
    others = (holds.c.task == task, holds.c.holder != email, holds.c.until > now())
    return passages.c.id.in_(select(holds.c.passage_id).where(*others))


class Scope:
    def __init__(self, connection: Connection, narrowed: Filter) -> None:
        self.connection = connection
        self.filter = narrowed
        self.task = narrowed.task
        self.schema = schema_in(connection)
        self.kinds = narrowed.kinds(self.schema)

    def select(
        self, *columns: Any, decided: bool = False, unseen: bool = False, ranked: bool = False
    ) -> Select[Any]:
        """Passages that pass the filter on text, source and column.

        `decided` keeps to those that have a decision; `unseen` adds those that no model has read.
        `ranked` is for a query that takes the first few by doubt or confidence.
        """
        narrowing = self.filter.on_passages()
        # Walking a score's index visits the rows at random, which pays only if the first few will
        # do. Otherwise the empty string hides those indexes from SQLite, which would choose them.
        quick = ranked and not (decided or narrowing or self.has_new_type)
        task = suggestions.c.task if quick else suggestions.c.task + ""
        joined = (
            passages.join(
                standings,
                (standings.c.passage_id == passages.c.id) & (standings.c.task == self.task),
                isouter=not decided,
            )
            .join(decisions, decisions.c.id == standings.c.decision_id, isouter=not decided)
            .join(
                suggestions,
                (suggestions.c.passage_id == passages.c.id) & (task == self.task),
                isouter=unseen,
            )
        )
        return select(*columns).select_from(joined).where(*narrowing)

    @property
    def unreviewed(self) -> Condition:
        return decisions.c.origin.is_(None) & decisions.c.flag.is_(None)

    @property
    def open_to_reviewer(self) -> Condition:
        """Nobody else has it in hand, and if it is in double review it lacks this one's answer."""
        email = acting().email
        if email is None:
            return true()
        answered = has_field(decisions.c.opinions, author=email)
        second = (decisions.c.unsettled == Unsettled.WAITING) & ~answered
        return ~held_by_others(self.task) & (decisions.c.unsettled.is_(None) | second)

    @property
    def partly_covered(self) -> Condition:
        lacks = or_(false(), *(~has_kind(decisions.c.covers, kind) for kind in sorted(self.kinds)))
        # Most reviews cover everything, and one comparison says so.
        incomplete = decisions.c.covers != self.schema.kinds(self.task)
        return and_(decisions.c.origin.is_not(None), decisions.c.flag.is_(None), incomplete, lacks)

    @property
    def suggested(self) -> Condition:
        """The model suggests something that is under review."""
        if self.filter.by_type:
            return has_any_kind(suggestions.c.kinds, self.kinds)
        if self.filter.by_claim:
            return has_claim(suggestions.c.labels)
        return suggestions.c.confidence.is_not(None)

    @property
    def named(self) -> Condition:
        """The text holds the name of a type that the review is narrowed to."""
        keys = self.kinds if self.filter.by_type else ()
        names = sorted({name for key in keys for name in (key, self.schema.by_key[key].name)})
        return or_(false(), *(passages.c.text.contains(name, autoescape=True) for name in names))

    @cached_property
    def has_new_type(self) -> bool:
        """Whether the review is narrowed to a type of which no model has suggested anything."""
        own = exists().select_from(suggestions)
        return self.filter.by_type and not all(
            self.connection.scalar(select(own.where(has_kind(suggestions.c.kinds, kind))))
            for kind in self.kinds
        )

    @property
    def wanted(self) -> Condition:
        return true() if self.filter.boilerplate else ~is_boilerplate(self.task)

    def worth_a_look(self, *, sampled: bool) -> Condition:
        return self._promising(sampled=sampled) & self.wanted

    def _promising(self, *, sampled: bool) -> Condition:
        if not self.kinds:
            return false()
        if self.task is Task.NUMERALS:
            return self.suggested
        if not self.filter.by_type or self.has_new_type:
            return true()
        sample = passages.c.text_hash % _SAMPLE == 0 if sampled else false()
        return or_(self.suggested, self.named, sample)

    @property
    def labelled_or_suggested(self) -> Condition:
        """For queues of decided passages: the filter on types or claims, on either side."""
        if self.filter.by_type:
            stored = (has_type(decisions.c.labels, kind) for kind in sorted(self.kinds))
            return or_(self.suggested, *stored)
        return self.suggested | has_claim(decisions.c.labels) if self.filter.by_claim else true()
