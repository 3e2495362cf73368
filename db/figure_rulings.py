"""What people have said of figures, as it now stands."""

from typing import Any

from sqlalchemy import Connection, select

from core.forecasts.figures import Standing
from core.forecasts.standing import Ruling
from db.forecast_tables import figure_decisions
from db.tables import documents


def rulings_of(connection: Connection, *conditions: Any) -> dict[str, dict[int, Ruling]]:
    """By the document's fingerprint, and then by the figure's start."""
    query = select(
        documents.c.fingerprint, *figure_decisions.c["start", "standing", "changes", "author"]
    )
    query = query.join_from(figure_decisions, documents).where(*conditions)
    rulings: dict[str, dict[int, Ruling]] = {}
    for key, start, standing, *rest in connection.execute(query.order_by(figure_decisions.c.id)):
        rulings.setdefault(key, {})[start] = Ruling(Standing(standing), *rest)
    return rulings
