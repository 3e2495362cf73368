import pytest

from core.labels import Status, Task
from db import bulk, review
from db.filters import Filter
from tests.support.sentences import event_examples
from tests.support.stored import states
from tests.support.suggested import accept, reject, state, suggested


def origins(workspace):
    return [one.origin for one in states(workspace)]


def test_it_takes_only_what_was_previewed_and_is_still_open(workspace):
    examples = event_examples(7)
    ids = suggested(workspace, examples[:6], [0.95, 0.5, 0.95, 0.95, 0.95, 0.95])
    review.flag(workspace, state(workspace, ids[2]), "unsure")
    reject(workspace, ids[3])
    seen = bulk.preview(workspace, Filter(), 0.9)
    assert sorted(seen.versions) == [ids[0], ids[4], ids[5]]
    reject(workspace, ids[4])
    review.flag(workspace, state(workspace, ids[5]), "")
    suggested(workspace, examples[6:], 0.99, name="later.jsonl")
    assert bulk.accept(workspace, seen).passages == 1
    assert origins(workspace) == ["bulk", None, None, "review", "review", None, None]
    assert [one.status for one in states(workspace)[0].decided.labels] == [Status.BULK]


def test_narrowed_to_a_type_it_covers_only_that_type(workspace):
    suggested(workspace, event_examples(1, verbs=("收购",)) + event_examples(1, verbs=("中标",)))
    bulk.accept(workspace, bulk.preview(workspace, Filter(types=frozenset({"中标"})), 0.5))
    assert [one.decided.covers for one in states(workspace)] == [set(), {"中标"}]


def test_undo_leaves_later_decisions_alone(workspace):
    _, reviewed, flagged = suggested(workspace, event_examples(3))
    batch = bulk.accept(workspace, bulk.preview(workspace, Filter(), 0.5))
    reject(workspace, reviewed)
    review.flag(workspace, state(workspace, flagged), "look")
    assert bulk.last_batch(workspace, Task.EVENTS) == bulk.Batch(batch.id, 2)
    assert bulk.undo(workspace, Task.EVENTS, batch.id) == 2
    assert origins(workspace) == [None, "review", None]
    assert state(workspace, flagged).flag == "look"
    assert bulk.last_batch(workspace, Task.EVENTS) is None


def test_precision_is_of_what_was_shown_in_individual_reviews(workspace):
    examples = event_examples(35)
    ids = suggested(workspace, examples, [0.95] * 30 + [0.6] * 5, version=1)
    for one in ids[:5] + ids[30:]:
        reject(workspace, one)
    assert not bulk.preview(workspace, Filter(), 0.9).precision.is_measured
    for one in ids[5:25]:
        accept(workspace, one)
    reject(workspace, ids[25], uid="slip")
    review.revert(workspace, "slip")
    bulk.accept(workspace, bulk.preview(workspace, Filter(), 0.9))
    suggested(workspace, examples, 0.99)
    precision = bulk.preview(workspace, Filter(), 0.9).precision
    assert (precision.passages, precision.share, precision.earlier_models) == (25, 0.8, True)
    assert precision.at_least == pytest.approx(0.609, abs=0.001)
