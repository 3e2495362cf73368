"""How often suggestions above a confidence proved right, on passages reviewed one by one."""

import math
from dataclasses import dataclass

from sqlalchemy import false, or_, select

from db.decisions import Action
from db.derived_tables import shown
from db.filters import has_claim, has_type
from db.scope import Scope
from db.tables import decisions, model_versions, standings

FEWEST = 20  # passages, below which a precision says too little
_NEWEST = 1000


@dataclass(frozen=True)
class Precision:
    passages: int
    offered: int
    right: int
    earlier_models: bool  # whether models before the active one made some of the suggestions

    @property
    def is_measured(self) -> bool:
        return self.passages >= FEWEST

    @property
    def share(self) -> float:
        return self.right / self.offered

    @property
    def at_least(self) -> float:
        """The lower end of Wilson's 95% interval."""
        n, p, z = self.offered, self.share, 1.96
        spread = z * math.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
        return max(0.0, (p + z * z / (2 * n) - spread) / (1 + z * z / n))


def measured_precision(scope: Scope, threshold: float) -> Precision:
    """From the active model's suggestions if enough were reviewed, else from every model's.

    A suggestion is right if it stands unchanged among the passage's labels today.
    """
    same = (standings.c.passage_id == shown.c.passage_id) & (standings.c.task == shown.c.task)
    query = (
        select(shown.c.labels.label("shown"), decisions.c.labels, decisions.c.covers)
        .add_columns(model_versions.c.active)
        .select_from(shown.join(standings, same).join(decisions))
        .join(model_versions, model_versions.c.id == shown.c.model_version_id)
        .where(shown.c.task == scope.task, shown.c.confidence >= threshold)
        .where(decisions.c.origin == Action.REVIEW)
        .order_by(standings.c.decision_id.desc())
        .limit(_NEWEST)
    )
    if scope.filter.by_type:
        query = query.where(or_(false(), *(has_type(shown.c.labels, key) for key in scope.kinds)))
    if scope.filter.by_claim:
        query = query.where(has_claim(shown.c.labels))
    checks = []
    for row in scope.connection.execute(query):
        kinds = scope.kinds & row.covers
        if offered := [one for one in scope.schema.offered(row.shown) if one.kind in kinds]:
            checks.append((len(offered), sum(one in row.labels for one in offered), row.active))
    current = [check for check in checks if check[2]]
    used = current if len(current) >= FEWEST else checks
    offered_count, right = (sum(check[place] for check in used) for place in (0, 1))
    return Precision(len(used), offered_count, right, len(used) > len(current))
