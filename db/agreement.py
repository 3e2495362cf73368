"""How far two reviewers agree, and a lead's settling of the passages on which they do not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, exists, func, select

from core.labels import Event, Label, Task
from db.acting import require_lead
from db.decisions import Action, Decision, append_decisions
from db.opinions import Unsettled, differing_kinds, gist, merged
from db.review import decide_on
from db.states import PassageState, select_states, state_of
from db.tables import decisions, standings
from db.workspace import Workspace

_CHUNK = 250  # passages to a transaction


@dataclass
class TypeAgreement:
    """Counts of labels. One that both reviewers gave is counted twice."""

    labels: int = 0
    anchored: int = 0  # the other reviewer has this type on the same trigger or numeral
    identical: int = 0


@dataclass(frozen=True)
class Agreement:
    compared: int  # passages with two answers
    agreed: int
    unsettled: Counter[str]
    by_type: dict[str, TypeAgreement]  # by event type's key, or by numeral category


def _type_of(label: Label) -> str:
    return label.type if isinstance(label, Event) else label.category


def agreement(workspace: Workspace, task: Task) -> Agreement:
    """Of the reviewers' own answers, whatever has been settled or corrected since."""
    query = (
        select(decisions.c.opinions, decisions.c.unsettled)
        .join_from(standings, decisions)
        .where(standings.c.task == task, decisions.c.opinions.is_not(None))
    )
    with workspace.reading() as connection:
        rows = connection.execute(query).all()
    pairs = [[one.labelling for one in row.opinions] for row in rows if len(row.opinions) > 1]
    # Two who each kept to other types have nothing to agree on.
    pairs = [pair for pair in pairs if pair[0].covers & pair[1].covers]
    by_type: dict[str, TypeAgreement] = defaultdict(TypeAgreement)
    for first, second in pairs:
        for own, other in ((first, second), (second, first)):
            anchors = {(_type_of(label), label.anchor) for label in other.labels}
            gists = set(map(gist, other.labels))
            for label in own.only(own.covers & other.covers).labels:
                counts = by_type[_type_of(label)]
                counts.labels += 1
                counts.anchored += (_type_of(label), label.anchor) in anchors
                counts.identical += gist(label) in gists
    agreed = sum(not differing_kinds(*pair) for pair in pairs)
    unsettled = Counter(row.unsettled for row in rows if row.unsettled)
    return Agreement(len(pairs), agreed, unsettled, dict(by_type))


def reviews_by_author(workspace: Workspace, task: Task) -> Sequence[Row[Any, Any, Any]]:
    """Each author, how many passages they have reviewed one by one, and when they last did."""
    undo = decisions.alias()
    undone = exists().where(undo.c.reverts_id == decisions.c.id)
    reviewed = func.count(decisions.c.passage_id.distinct())
    query = (
        select(decisions.c.author, reviewed, func.max(decisions.c.created_at))
        .where(decisions.c.task == task, decisions.c.author.is_not(None), ~undone)
        .where(
            decisions.c.action.in_([Action.REVIEW, Action.OPINION, Action.SETTLE])
            | (decisions.c.action == Action.REDO) & decisions.c.model_version_id.is_not(None)
        )
        .group_by(decisions.c.author)
        .order_by(decisions.c.author)
    )
    with workspace.reading() as connection:
        return connection.execute(query).all()


def differences(workspace: Workspace, task: Task, limit: int) -> list[PassageState]:
    """The oldest passages on which two reviewers differ."""
    require_lead()
    query = select_states(task).where(decisions.c.unsettled == Unsettled.DIFFERING)
    with workspace.reading() as connection:
        rows = connection.execute(query.order_by(decisions.c.id).limit(limit))
        return [state_of(task, row) for row in rows]


def _settlement(state: PassageState, chosen: int) -> Decision:
    return Decision(
        passage_id=state.id,
        action=Action.SETTLE,
        origin=Action.REVIEW,
        labelling=merged(state.opinions[chosen].labelling, state.opinions),
        previous_id=state.decision_id,
        flag=state.flag,
        opinions=state.opinions,
        # A first review that is let stand is still its reviewer's own.
        decided_by=state.opinions[0].author if state.unsettled is Unsettled.WAITING else None,
    )


def settle(workspace: Workspace, seen: PassageState, chosen: int) -> None:
    """Make one of `seen.opinions` the passage's labels, unless it has changed since."""
    require_lead()
    decide_on(workspace, seen, None, lambda _, current: _settlement(current, chosen))


def settle_waiting(workspace: Workspace, task: Task) -> None:
    """Let each first review stand without a second."""
    require_lead()
    query = select_states(task).where(decisions.c.unsettled == Unsettled.WAITING).limit(_CHUNK)
    while True:
        with workspace.writing() as connection:
            made = [_settlement(state_of(task, row), 0) for row in connection.execute(query)]
            append_decisions(connection, task, made)
        if len(made) < _CHUNK:
            return
