"""Which passages a reviewer is offered next."""

from core.labels import Task
from db.states import PassageState, select_states, state_of
from db.tables import decisions, passages, suggestions
from db.workspace import Workspace


def next_passages(workspace: Workspace, task: Task, limit: int) -> list[PassageState]:
    """Passages that a model has seen and nobody has reviewed, in document order."""
    query = (
        select_states(task)
        .where(decisions.c.origin.is_(None), suggestions.c.model_version_id.is_not(None))
        .order_by(passages.c.id)
        .limit(limit)
    )
    with workspace.reading() as connection:
        return [state_of(task, row) for row in connection.execute(query)]
