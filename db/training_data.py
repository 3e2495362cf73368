"""The labelled passages that a retrain learns from and is judged on."""

from typing import NamedTuple

from core.labels import Example, Task
from db.states import states_where
from db.tables import decisions
from db.workspace import Workspace


class Labelled(NamedTuple):
    example: Example
    origin: str
    document_id: int


def labelled_passages(workspace: Workspace, task: Task) -> list[Labelled]:
    with workspace.reading() as connection:
        states = states_where(connection, task, decisions.c.origin.is_not(None))
    return [
        Labelled(
            Example(state.text, state.decided.shifted(-state.span.start)),
            str(state.origin),
            state.document_id,
        )
        for state in states
        if task is Task.EVENTS or state.decided.labels
    ]
