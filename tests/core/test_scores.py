import pytest

from core.labels import Argument, Event, Labelling, Numeral, Task
from core.scores import breakdown, score
from core.spans import Span


def event(kind, trigger, **roles):
    arguments = tuple(Argument(role, Span(at, at + 1)) for role, at in roles.items())
    return Event(kind, Span(trigger, trigger + 1), arguments)


def scored(gold, predicted, covers=("a", "b")):
    return score(Task.EVENTS, [(Labelling(tuple(gold), frozenset(covers)), predicted)])


def test_identification_forgives_what_classification_does_not():
    scores = scored([event("a", 0, x=1, y=2)], [event("a", 0, x=1, z=2), event("b", 0)])
    assert scores == {"TI": 100, "TC": 66.67, "AI": 100, "AC": 50, "CCKS": 44.44}


def test_ccks_punishes_pooled_events_and_ac_does_not():
    pooled = Event("a", Span(0, 1), (Argument("x", Span(1, 2)), Argument("x", Span(2, 3))))
    scores = scored([event("a", 0, x=1), event("a", 0, x=2)], [pooled])
    assert (scores["AC"], scores["CCKS"]) == (100, 66.67)


def test_ccks_takes_the_best_unused_match():
    gold = [event("a", 0, x=1, y=2), event("a", 5, x=6)]
    assert scored(gold, gold[::-1])["CCKS"] == 100


def test_a_type_outside_the_coverage_counts_on_neither_side():
    assert scored([event("a", 0)], [event("a", 0), event("b", 3, x=4)], covers="a")["TC"] == 100


def test_an_unanswered_numeral_is_a_miss():
    gold = [Numeral(Span(n, n + 1), "money", n == 0) for n in range(4)]
    predicted = [gold[0], gold[1], Numeral(Span(2, 3), "date", True)]
    scores = score(Task.NUMERALS, [(Labelling(tuple(gold)), predicted)])
    assert scores["claim_micro"] == scores["category_micro"] == pytest.approx(57.14)
    assert scores["claim_macro"] == pytest.approx(58.33)


def test_breakdown_by_type_and_role():
    pairs = [
        (Labelling((event("a", 0, x=1),), frozenset("a")), [event("a", 0, x=2), event("b", 0)])
    ]
    assert breakdown(pairs) == [("a", "trigger", 1, 100), ("a", "x", 1, 0)]
