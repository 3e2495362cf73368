"""Passages that two people review: blind answers, agreement and settling."""

from dataclasses import replace

import pytest

from core.formats.writing import FORMATS
from core.labels import Task
from core.messages import FinSieveError
from db import bulk, review
from db.acting import acting_as
from db.agreement import (
    TypeAgreement,
    agreement,
    differences,
    reviews_by_author,
    settle,
    settle_waiting,
)
from db.filters import Filter
from db.history import history
from db.restoring import restore
from db.settings import change_settings
from db.submissions import contents
from db.surroundings import open_passage
from db.training_data import labelled_passages, unreviewed_passages
from db.upkeep import back_up
from tests.support.people import ANALYST, LEAD, SECOND, handed
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import add, csv_rows, exported, states
from tests.support.suggested import state, suggested

EXAMPLES = event_examples(4, verbs=["收购"])


@pytest.fixture
def ids(workspace):
    change_settings(workspace, double_review=100)
    return suggested(workspace, EXAMPLES)


def answer(workspace, person, passage, arguments=3, **options):
    """Keep so many of the suggested event's arguments; None rejects the event."""
    with acting_as(person):
        seen = open_passage(workspace, Task.EVENTS, passage).state
        (event,) = seen.suggested
        labels = (
            [] if arguments is None else [replace(event, arguments=event.arguments[:arguments])]
        )
        return review.review(workspace, seen, labels, **options)


def dispute(workspace, passage, arguments=1):
    answer(workspace, ANALYST, passage)
    answer(workspace, SECOND, passage, arguments)


def test_the_share_says_how_many_go_to_a_second_person(workspace):
    change_settings(workspace, double_review=30)
    suggested(workspace, event_examples(60))
    with acting_as(ANALYST):
        for one in states(workspace):
            review.review(workspace, one, one.suggested)
    drawn = [one.id for one in states(workspace) if one.unsettled]
    assert 10 <= len(drawn) <= 26
    assert handed(workspace, ANALYST) == []
    assert [one.id for one in handed(workspace, SECOND, limit=5)] == drawn[:5]
    assert [one.id for one in handed(workspace, LEAD, limit=4)] == drawn[5:9]


def test_the_second_review_is_blind_and_agreement_settles_it(workspace, ids):
    assert len(answer(workspace, ANALYST, ids[2], 2).decided.events[0].arguments) == 2
    for person in (LEAD, SECOND):
        with acting_as(person):
            seen = open_passage(workspace, Task.EVENTS, ids[2]).state
        assert (seen.origin, seen.decided.labels, seen.decided_by) == (None, (), None)
    assert [step.labels for step in history(workspace, Task.EVENTS, ids[2])] == [()]
    assert handed(workspace, SECOND)[0].id == ids[2]

    agreed = answer(workspace, SECOND, ids[2], 2)
    assert (agreed.unsettled, agreed.decided_by) == (None, f"{ANALYST.email}; {SECOND.email}")
    assert [one.passage_id for one in labelled_passages(workspace, Task.EVENTS)] == [ids[2]]


def test_a_second_answer_by_the_same_person_replaces_the_first(workspace, ids):
    answer(workspace, ANALYST, ids[0])
    again = answer(workspace, ANALYST, ids[0])
    assert (state(workspace, ids[0]).unsettled, len(again.opinions)) == ("waiting", 1)


def test_unsettled_passages_stay_out_of_training_and_accepted_exports(workspace, ids):
    def accepted():
        names = [name for name, one in FORMATS.items() if name != "xlsx"]
        return {name: exported(workspace, name).read_bytes() for name in names}

    with acting_as(ANALYST):
        review.skip(workspace, state(workspace, ids[0]))
    before = accepted()
    answer(workspace, ANALYST, ids[0])
    dispute(workspace, ids[1])
    assert accepted() == before
    assert labelled_passages(workspace, Task.EVENTS) == []
    assert {one.passage_id for one in unreviewed_passages(workspace, Task.EVENTS, 9)} == {*ids[2:]}
    assert contents(workspace, Task.EVENTS).unsettled == 2

    with acting_as(LEAD):
        (differing,) = differences(workspace, Task.EVENTS, 5)
        settle(workspace, differing, 1)
    (taught,) = labelled_passages(workspace, Task.EVENTS)
    assert len(taught.example.labelling.events[0].arguments) == 1
    (row,) = csv_rows(exported(workspace, "events-table"))
    assert (row["id"], row["money"], row["decided_by"]) == ("r1", "", LEAD.email)


def test_neither_a_file_nor_a_bulk_accept_gets_round_a_double_review(workspace, ids):
    answer(workspace, ANALYST, ids[0])
    dispute(workspace, ids[1])
    assert sorted(bulk.preview(workspace, Filter(), 0.5).versions) == ids[2:]
    table = exported(workspace, "events-csv", with_suggestions=True).read_text("utf-8-sig")
    with pytest.raises(FinSieveError, match="is in double review"):
        add(workspace, "edited.csv", table.replace(",suggested,", ",accepted,"))
    assert add(workspace, "gold.jsonl", json_lines(ccks_records(EXAMPLES))).labelled == 2
    assert [one.unsettled for one in states(workspace)] == ["waiting", "differing", None, None]


def test_only_a_lead_settles_or_changes_what_was_settled(workspace, ids):
    dispute(workspace, ids[0])
    differing = state(workspace, ids[0])
    assert ids[0] not in [one.id for one in handed(workspace, LEAD)]
    with acting_as(ANALYST):
        for action in (
            lambda: settle(workspace, differing, 0),
            lambda: settle_waiting(workspace, Task.EVENTS),
        ):
            with pytest.raises(FinSieveError, match="Only a lead"):
                action()
    with pytest.raises(FinSieveError, match="a lead must settle it"):
        answer(workspace, replace(LEAD, lead=False), ids[0])

    settled = answer(workspace, LEAD, ids[0], 2)
    assert (settled.unsettled, settled.decided_by) == (None, LEAD.email)
    with acting_as(LEAD), pytest.raises(review.StaleDecisionError):
        settle(workspace, differing, 0)
    with pytest.raises(FinSieveError, match="only a lead can change it"):
        answer(workspace, ANALYST, ids[0])
    with acting_as(ANALYST):
        assert review.flag(workspace, settled, "The price is stated.").decided == settled.decided


def test_undo_and_redo_walk_back_through_a_double_review(workspace, ids):
    steps = [(ANALYST, 3), (SECOND, 1), (LEAD, 2)]
    for person, arguments in steps:
        answer(workspace, person, ids[0], arguments, uid=person.email)
    found = []
    for person, _ in reversed(steps):
        with acting_as(person):
            review.revert(workspace, person.email, uid=f"undo {person.email}")
        found.append(state(workspace, ids[0]).unsettled)
    assert found == ["differing", "waiting", None]
    assert reviews_by_author(workspace, Task.EVENTS) == []
    with acting_as(ANALYST):
        review.revert(workspace, f"undo {ANALYST.email}")
    assert state(workspace, ids[0]).unsettled == "waiting"
    assert [row[:2] for row in reviews_by_author(workspace, Task.EVENTS)] == [(ANALYST.email, 1)]


def test_agreement_is_of_the_reviewers_own_answers_on_types_that_both_checked(workspace, ids):
    for passage, arguments in zip(ids, (3, 1, None), strict=False):
        dispute(workspace, passage, arguments)
    answer(workspace, ANALYST, ids[3], covers=frozenset({"收购"}))
    answer(workspace, SECOND, ids[3], None, covers=frozenset({"中标"}))
    with acting_as(LEAD):
        settle(workspace, state(workspace, ids[1]), 0)
    found = agreement(workspace, Task.EVENTS)
    assert (found.compared, found.agreed, found.unsettled) == (3, 1, {"differing": 1})
    assert found.by_type == {"收购": TypeAgreement(labels=5, anchored=4, identical=2)}
    assert len(state(workspace, ids[3]).decided.labels) == 1


def test_first_reviews_outlive_a_backup_and_can_be_let_stand(workspace, ids):
    answer(workspace, ANALYST, ids[0], 1)
    dispute(workspace, ids[1])
    restore(workspace.folder, back_up(workspace))
    with acting_as(LEAD):
        settle_waiting(workspace, Task.EVENTS)
    first, second, *_ = states(workspace)
    assert (len(first.decided.events[0].arguments), first.decided_by) == (1, ANALYST.email)
    assert second.unsettled == "differing"
