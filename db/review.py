"""What a reviewer does to one passage: review it, skip it, flag it, or take one of these back.

Each function returns the passage's state afterwards. One given a `uid` that is stored already
changes nothing, so a decision can be sent again until its answer arrives.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, select

from core.labels import Event, Label, Labelling, Status, Task, with_choices
from core.messages import FinSieveError, Message
from db.acting import acting
from db.decisions import Action, Decision, append_decisions
from db.double_review import own_view, weighed
from db.event_types import schema_in
from db.states import PassageState, states_where
from db.tables import decisions, passages
from db.workspace import Workspace


class StaleDecisionError(FinSieveError):
    def __init__(self, newer: PassageState) -> None:
        fault = Message("This passage was changed elsewhere, so your decision was not saved.")
        super().__init__(fault.template)
        self.newer = newer


def _shared_state(connection: Connection, task: Task, passage_id: int) -> PassageState:
    for state in states_where(connection, task, passages.c.id == passage_id):
        return state
    raise FinSieveError("This passage is no longer in the workspace.")


def passage_state(connection: Connection, task: Task, passage_id: int) -> PassageState:
    return own_view(_shared_state(connection, task, passage_id))


def decision_named(connection: Connection, uid: str) -> Row[Any] | None:
    return connection.execute(select(decisions).where(decisions.c.uid == uid)).first()


def _decision(connection: Connection, decision_id: int | None) -> Row[Any] | None:
    return connection.execute(select(decisions).where(decisions.c.id == decision_id)).first()


def decide_on(
    workspace: Workspace,
    seen: PassageState,
    uid: str | None,
    decide: Callable[[Connection, PassageState], Decision],
) -> PassageState:
    with workspace.writing() as connection:
        current = _shared_state(connection, seen.task, seen.id)
        if uid and decision_named(connection, uid):
            return own_view(current)
        if current.decision_id != seen.decision_id:
            raise StaleDecisionError(own_view(current))
        append_decisions(connection, seen.task, [replace(decide(connection, current), uid=uid)])
        return passage_state(connection, seen.task, seen.id)


def _with_origin(label: Label, shown: Sequence[Label]) -> Label:
    if label in shown:
        same = with_choices(shown[shown.index(label)], label)
        unchecked = same.status in (Status.SUGGESTED, Status.BULK)
        return replace(same, status=Status.ACCEPTED) if unchecked else same
    edited = any(other.anchor.overlaps(label.anchor) for other in shown)
    status = Status.CORRECTED if edited else Status.ADDED
    if isinstance(label, Event):
        arguments = tuple(replace(one, confidence=None) for one in label.arguments)
        return replace(label, arguments=arguments, status=status, confidence=None)
    return replace(label, rule=None, status=status, confidence=None)


def review(
    workspace: Workspace,
    seen: PassageState,
    labels: Iterable[Label],
    covers: frozenset[str] | None = None,
    *,
    uid: str | None = None,
) -> PassageState:
    """Say that `labels` are all the labels of the covered kinds (by default, of every kind).

    `seen` is the passage as the reviewer saw it. If it has been decided on since, nothing is saved.
    A review settles the passage's flag.
    """

    def decide(connection: Connection, current: PassageState) -> Decision:
        schema = schema_in(connection)
        kinds = schema.kinds(seen.task) if covers is None else covers
        shown = [one for one in seen.with_suggestions(schema).labels if one.kind in kinds]
        kept = dict.fromkeys(_with_origin(one, shown) for one in labels if one.kind in kinds)
        offered = [one for one in shown if one.status is Status.SUGGESTED]
        ordered = tuple(sorted(kept, key=lambda label: label.anchor))
        earlier = own_view(current).decided
        reviewed = Labelling(ordered, kinds).completed_by(earlier.labels)
        decision = Decision(
            passage_id=seen.id,
            action=Action.REVIEW,
            origin=Action.REVIEW,
            labelling=replace(reviewed, covers=kinds | earlier.covers),
            previous_id=current.decision_id,
            model_version_id=seen.model_version_id,
            offered=len(offered),
            accepted=sum(one in kept for one in offered),
        )
        return weighed(connection, current, decision)

    return decide_on(workspace, seen, uid, decide)


def _labels_untouched(current: PassageState, action: Action, note: str | None) -> Decision:
    return Decision(
        passage_id=current.id,
        action=action,
        origin=current.origin,
        labelling=current.decided,
        previous_id=current.decision_id,
        flag=note,
        decided_by=current.decided_by,
    )


def skip(workspace: Workspace, seen: PassageState, *, uid: str | None = None) -> PassageState:
    return decide_on(
        workspace, seen, uid, lambda _, now: _labels_untouched(now, Action.SKIP, now.flag)
    )


def flag(
    workspace: Workspace, seen: PassageState, note: str | None, *, uid: str | None = None
) -> PassageState:
    """An empty note is still a flag; None takes the flag off."""
    return decide_on(workspace, seen, uid, lambda _, now: _labels_untouched(now, Action.FLAG, note))


def _in_force(connection: Connection, decision_id: int | None) -> Row[Any] | None:
    """The decision whose state this one holds: itself, unless it is an undo or a redo."""
    row = _decision(connection, decision_id)
    while row and (reverted := _decision(connection, row.reverts_id)):
        row = _decision(connection, reverted.previous_id)
    return row


def revert(workspace: Workspace, target_uid: str, *, uid: str | None = None) -> PassageState:
    """Undo the decision `target_uid`; if that is an undo, this is a redo.

    It is refused unless the passage is as that decision left it, so nothing later is lost.
    """
    with workspace.writing() as connection:
        target = decision_named(connection, target_uid)
        if target is None:
            raise FinSieveError("That decision is not stored, so there is nothing to take back.")
        if target.author != acting().email:
            raise FinSieveError("Only its author can take a decision back.")
        task = Task(target.task)
        current = passage_state(connection, task, target.passage_id)
        if uid and decision_named(connection, uid):
            return current
        if _in_force(connection, current.decision_id) != _in_force(connection, target.id):
            raise StaleDecisionError(current)
        before = _decision(connection, target.previous_id)
        redone = _in_force(connection, target.previous_id) if target.action == Action.UNDO else None
        decision = Decision(
            passage_id=current.id,
            action=Action.REDO if redone else Action.UNDO,
            origin=before.origin if before else None,
            labelling=Labelling(before.labels, before.covers) if before else Labelling(),
            flag=before.flag if before else None,
            opinions=before.opinions if before else (),
            decided_by=before.decided_by if before else None,
            previous_id=current.decision_id,
            reverts_id=target.id,
            uid=uid,
            model_version_id=redone.model_version_id if redone else None,
        )
        append_decisions(connection, task, [decision])
        return passage_state(connection, task, current.id)
