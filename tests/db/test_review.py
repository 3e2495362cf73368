from dataclasses import replace

import pytest

from core.labels import Status, Task
from core.messages import FinSieveError
from core.spans import Span
from db import review
from db.decisions import Action
from db.event_types import load_schema, store_schema
from db.history import history
from db.sent_decisions import SentDecision, apply_sent
from db.tables import decisions
from tests.support.reviewing import event, offer, said, stock
from tests.support.stored import add, states, suggest

TEXT = "青岚科技收购白鹭精密，并中标公路项目。"
BUYS = event(TEXT, "收购", ("sub-org", "青岚科技"), ("obj-org", "白鹭精密"))
WINS = event(TEXT, "中标", ("sub", "青岚科技"))
CORRECTED = event(TEXT, "收购", ("sub-org", "青岚科技"))


@pytest.fixture
def seen(workspace):
    return stock(workspace, {TEXT: [BUYS, WINS]})[0]


def newest(workspace):
    with workspace.reading() as connection:
        return connection.execute(decisions.select().order_by(decisions.c.id.desc())).first()


def sent(seen, **changes):
    given = {"uid": "decision-1", "action": "review", "task": "events", "passage": seen.id}
    labels = [BUYS.to_json()]
    own = {"text": TEXT, "covers": ["收购"], "labels": labels, "suggested": labels}
    return SentDecision.model_validate(given | own | changes)


def test_each_label_knows_its_origin(workspace, seen):
    added = event(TEXT, "投资", trigger="项目")
    after = review.review(workspace, seen, [added, CORRECTED, WINS])
    origins = [(one.status, one.confidence) for one in after.decided.labels]
    assert origins == [(Status.CORRECTED, None), (Status.ACCEPTED, 0.9), (Status.ADDED, None)]
    assert (newest(workspace).offered, newest(workspace).accepted) == (2, 1)


def test_a_correction_and_a_rejection_outlast_new_suggestions(workspace, seen):
    review.review(workspace, seen, [CORRECTED])
    offer(workspace, [[BUYS, WINS]], version=1)
    suggest(workspace)
    (after,) = states(workspace)
    assert after.model_version_id == 3
    assert after.with_suggestions(load_schema(workspace)).labels == (CORRECTED,)


def test_documents_that_open_alike_are_decided_apart(workspace):
    add(workspace, "one.txt", TEXT + "会议结束。")
    add(workspace, "other.txt", TEXT + "另行公告。")
    offer(workspace, [[BUYS], [], [BUYS], []])
    review.review(workspace, states(workspace)[0], [])
    other = states(workspace)[2]
    assert (other.origin, other.with_suggestions(load_schema(workspace)).labels) == (None, (BUYS,))


def test_a_narrowed_review_covers_only_its_types(workspace, seen):
    after = review.review(workspace, seen, [], frozenset({"收购"}))
    assert after.decided.covers == {"收购"}
    assert after.with_suggestions(load_schema(workspace)).labels == (WINS,)


def test_a_retired_type_keeps_its_labels(workspace, seen):
    reviewed, schema = review.review(workspace, seen, [BUYS, WINS]), load_schema(workspace)
    with workspace.writing() as connection:
        store_schema(connection, schema.with_type(replace(schema.by_key["中标"], retired=True)))
    assert review.review(workspace, reviewed, []).decided.labels == (WINS,)


def test_a_stale_decision_is_refused_with_the_newer_state(workspace, seen):
    review.review(workspace, seen, [BUYS])
    for decide in (
        lambda: review.review(workspace, seen, []),
        lambda: review.skip(workspace, seen),
    ):
        with pytest.raises(review.StaleDecisionError) as refusal:
            decide()
        assert refusal.value.newer.decided.labels == (BUYS,)


def test_undo_and_redo_walk_through_a_passages_decisions(workspace, seen):
    flagged = review.flag(workspace, seen, "问法务", uid="flag")
    assert review.review(workspace, flagged, [BUYS], uid="review").flag is None
    undone = review.revert(workspace, "review", uid="undo-review")
    assert (undone.origin, undone.flag, undone.decided.covers) == (None, "问法务", frozenset())
    assert review.revert(workspace, "flag", uid="undo-flag").flag is None
    assert review.revert(workspace, "undo-flag").flag == "问法务"
    redone = review.revert(workspace, "undo-review")
    assert (redone.origin, redone.decided.labels) == (Action.REVIEW, (BUYS,))
    actions = [step.action for step in history(workspace, Task.EVENTS, seen.id)]
    assert actions == ["redo", "redo", "undo", "undo", "review", "flag"]


def test_undo_never_takes_a_later_decision_with_it(workspace, seen):
    first = review.review(workspace, seen, [BUYS], uid="first")
    review.review(workspace, first, [WINS])
    with pytest.raises(review.StaleDecisionError):
        review.revert(workspace, "first")
    assert states(workspace)[0].decided.labels == (WINS,)


def test_a_decision_sent_twice_is_applied_once(workspace, seen):
    for _ in range(2):
        apply_sent(workspace, sent(seen))
    for _ in range(2):
        review.revert(workspace, "decision-1", uid="undo")
    assert len(history(workspace, Task.EVENTS, seen.id)) == 2


def test_a_decision_may_follow_one_that_was_not_answered_yet(workspace, seen):
    apply_sent(workspace, sent(seen, action="skip"))
    assert said(apply_sent(workspace, sent(seen, uid="decision-2", follows="decision-1")))


def test_acceptance_is_counted_on_what_was_seen(workspace, seen):
    offer(workspace, [[CORRECTED]], version=1)
    after = apply_sent(workspace, sent(seen, model_version_id=3))
    row = newest(workspace)
    assert after.decided.labels[0].status is Status.ACCEPTED
    assert (row.model_version_id, row.offered, row.accepted) == (3, 1, 1)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"labels": [replace(BUYS, trigger=Span(4, 99)).to_json()]}, "outside the document"),
        ({"labels": [replace(BUYS, trigger=Span(6, 4)).to_json()]}, "outside the document"),
        ({"labels": [replace(BUYS, type="回购").to_json()]}, "lacks"),
        ({"labels": [event(TEXT, "收购", ("referee", "青岚")).to_json()]}, "lacks"),
        ({"labels": [{"span": [0, 1], "category": "money", "claim": True}]}, "lacks"),
        ({"labels": [WINS.to_json()]}, "covers"),
        ({"covers": ["收购", "回购"]}, "covers"),
        ({"text": "另一个工作区的段落。"}, "no longer"),
        ({"passage": 99}, "no longer"),
    ],
)
def test_a_bad_decision_stores_nothing(workspace, seen, changes, fault):
    with pytest.raises(FinSieveError, match=fault):
        apply_sent(workspace, sent(seen, **changes))
    assert newest(workspace) is None
