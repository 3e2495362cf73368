import pytest

from core.labels import Example, Labelling, Task
from db import review
from db.filters import Filter
from db.queues import Queue, next_passages, remaining
from db.schema_edits import save_type
from db.suggestions import Suggested, store_suggestions
from tests.support.sentences import (
    event_example,
    event_examples,
    numeral_examples,
    quiet_examples,
)
from tests.support.stored import add, states
from tests.support.suggested import accept, reject, state, suggested

OPEN = [Queue.INFORMATIVE, Queue.CONFIDENT, Queue.DOCUMENT]


def offered(workspace, queue, *, limit=100, exclude=(), **narrowing):
    found = next_passages(workspace, Filter(**narrowing), queue, limit=limit, exclude=exclude)
    return [one.id for one in found]


def test_each_queue_has_its_order(workspace):
    a, b, c = suggested(workspace, event_examples(3), [0.6, 0.99, 0.1])
    assert offered(workspace, Queue.INFORMATIVE)[0] == c
    assert offered(workspace, Queue.CONFIDENT) == [b, a, c]
    assert offered(workspace, Queue.DOCUMENT, exclude=[b]) == [a, c]


@pytest.mark.parametrize("queue", OPEN)
def test_unreviewed_come_before_partly_covered_and_skipped(workspace, queue):
    skipped, partly, done, flagged, fresh = suggested(workspace, event_examples(5))
    review.skip(workspace, state(workspace, skipped))
    accept(workspace, partly, covers=frozenset({"质押"}))
    accept(workspace, done)
    review.flag(workspace, state(workspace, flagged), "")
    assert offered(workspace, queue) == [fresh, partly, skipped]
    assert remaining(workspace, Filter(), queue) == 3
    assert offered(workspace, Queue.FLAGGED) == [flagged]


@pytest.mark.parametrize("queue", OPEN)
def test_a_new_type_reopens_passages_and_those_naming_it_lead(workspace, queue):
    naming = Example("青岚科技回购股份。", Labelling())
    ids = suggested(workspace, [*event_examples(3), naming])
    for one in ids:
        accept(workspace, one)
    assert offered(workspace, queue) == []
    save_type(workspace, None, "回购")
    found = offered(workspace, queue, types=frozenset({"回购"}))
    assert ids[-1] in found[:2]
    assert sorted(found) == ids


def test_neither_copies_nor_one_type_crowd_the_informative_queue(workspace):
    copies = [event_example("青岚科技", "收购", "白鹭精密", f"{n}00亿元") for n in range(1, 150)]
    others = event_examples(20, verbs=("中标", "担保"))
    ids = suggested(workspace, copies + others, [0.3] * len(copies) + [0.8] * len(others))
    head = offered(workspace, Queue.INFORMATIVE, limit=10)
    assert len(set(head) & set(ids[: len(copies)])) == 1


def test_passages_without_suggestions_are_sampled_when_asked_for_one_at_a_time(workspace):
    ids = suggested(workspace, event_examples(30) + quiet_examples())
    had = []
    for _ in range(10):
        had += offered(workspace, Queue.INFORMATIVE, limit=1)
        accept(workspace, had[-1])
    assert len(set(had) & set(ids[30:])) == 2


def test_numerals_leave_out_passages_with_none(workspace):
    examples = [*numeral_examples(2), quiet_examples()[0]]
    fact, claim, _ = suggested(workspace, examples, task=Task.NUMERALS)
    for queue in OPEN:
        assert sorted(offered(workspace, queue, task=Task.NUMERALS)) == [fact, claim]
        assert offered(workspace, queue, task=Task.NUMERALS, claims_only=True) == [claim]


def test_filters_take_the_users_words_literally(workspace):
    add(workspace, "a.csv", '正文,"行""业",备注\n甲增长5%。,银行,钢铁\n乙增长50。,钢铁,银行\n')
    add(workspace, "b.txt", "丙召开会议。")
    a, b, c = (one.id for one in states(workspace))
    store_suggestions(workspace, Task.EVENTS, 3, dict.fromkeys((a, b, c), Suggested([], 0)))
    assert offered(workspace, Queue.DOCUMENT, text="5%") == [a]
    assert offered(workspace, Queue.DOCUMENT, text="增长 乙") == [b]
    assert offered(workspace, Queue.DOCUMENT, source="b.txt") == [c]
    assert offered(workspace, Queue.DOCUMENT, column='行"业', value="钢") == [b]


def test_a_filter_survives_json():
    narrowed = Filter(Task.NUMERALS, frozenset({"收购"}), "a", "b", "c", "d", True)
    assert Filter.from_json(narrowed.to_json()) == narrowed


def test_a_disagreement_is_with_a_newer_model_and_ends_when_reviewed(workspace):
    examples = event_examples(2)
    rejected, accepted = suggested(workspace, examples, version=1)
    reject(workspace, rejected)
    accept(workspace, accepted)
    assert offered(workspace, Queue.DISAGREEING) == []
    suggested(workspace, examples)
    assert offered(workspace, Queue.DISAGREEING) == [rejected]
    reject(workspace, rejected)
    assert remaining(workspace, Filter(), Queue.DISAGREEING) == 0
