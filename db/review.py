"""What a reviewer does to one passage."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from core.labels import Label, Labelling, Status, Task
from core.messages import FinSieveError, Message
from db.decisions import Action, Decision, append_decisions
from db.event_types import schema_in
from db.states import PassageState, states_where
from db.tables import decisions, passages
from db.workspace import Workspace


class StaleDecisionError(FinSieveError):
    def __init__(self, newer: PassageState) -> None:
        fault = Message("This passage was changed elsewhere, so your decision was not saved.")
        super().__init__(fault.template)
        self.newer = newer


def passage_state(connection: Connection, task: Task, passage_id: int) -> PassageState:
    for state in states_where(connection, task, passages.c.id == passage_id):
        return state
    raise FinSieveError("This passage is no longer in the workspace.")


def _with_origin(label: Label, shown: Sequence[Label]) -> Label:
    if label in shown:
        same = shown[shown.index(label)]
        return replace(same, status=Status.ACCEPTED) if same.status is Status.SUGGESTED else same
    edited = any(other.anchor.overlaps(label.anchor) for other in shown)
    return replace(label, status=Status.CORRECTED if edited else Status.ADDED, confidence=None)


def review(
    workspace: Workspace,
    seen: PassageState,
    labels: Iterable[Label],
    *,
    covers: frozenset[str] | None = None,
) -> None:
    """Say that `labels` are all the labels of the covered kinds (by default, of every kind).

    `seen` is the passage as the reviewer saw it. If it has been decided on since, nothing is saved.
    """
    with workspace.writing() as connection:
        current = passage_state(connection, seen.task, seen.id)
        if current.decision_id != seen.decision_id:
            raise StaleDecisionError(current)
        schema = schema_in(connection)
        covers = schema.kinds(seen.task) if covers is None else covers
        shown = [one for one in seen.with_suggestions(schema).labels if one.kind in covers]
        kept = dict.fromkeys(_with_origin(one, shown) for one in labels if one.kind in covers)
        offered = [one for one in shown if one.status is Status.SUGGESTED]
        reviewed = Labelling(tuple(kept), covers).completed_by(current.decided.labels)
        decision = Decision(
            passage_id=seen.id,
            action=Action.REVIEW,
            origin=Action.REVIEW,
            labelling=replace(reviewed, covers=covers | current.decided.covers),
            previous_id=current.decision_id,
            model_version_id=seen.model_version_id,
            offered=len(offered),
            accepted=sum(one in kept for one in offered),
        )
        append_decisions(connection, seen.task, [decision])


def undo(workspace: Workspace, task: Task) -> int | None:
    """Take back the newest review that still stands. Returns its passage's id, if there is one."""
    undone = select(decisions.c.reverts_id).where(decisions.c.reverts_id.is_not(None))
    with workspace.writing() as connection:
        last = connection.execute(
            select(decisions)
            .where(decisions.c.task == task, decisions.c.action == Action.REVIEW)
            .where(decisions.c.id.not_in(undone))
            .order_by(decisions.c.id.desc())
            .limit(1)
        ).first()
        if last is None:
            return None
        before = connection.execute(
            select(decisions).where(decisions.c.id == last.previous_id)
        ).first()
        decision = Decision(
            passage_id=last.passage_id,
            action=Action.UNDO,
            origin=before.origin if before else None,
            labelling=Labelling(before.labels, before.covers) if before else Labelling(),
            previous_id=passage_state(connection, task, last.passage_id).decision_id,
            reverts_id=last.id,
        )
        append_decisions(connection, task, [decision])
    return decision.passage_id
