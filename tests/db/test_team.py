"""Several people in one workspace: authors, holds, and what only a lead may do."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from core.labels import Task
from core.messages import FinSieveError
from db import bulk, jobs, model_files, models, review, schema_edits
from db.acting import Person, acting_as
from db.columns import now
from db.deleting import delete_import, list_imports
from db.event_types import load_schema
from db.filters import Filter
from db.history import history
from db.queues import Queue, remaining
from db.restoring import restore
from db.settings import change_settings, load_settings
from db.tables import decisions, holds
from db.upkeep import back_up
from tests.support.people import ANALYST, LEAD, SECOND, handed
from tests.support.reviewing import numeral, offer
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import add, csv_rows, exported, states
from tests.support.suggested import accept, reject, state, suggested


def test_each_decision_names_its_author_and_labels_keep_theirs(workspace):
    (one,) = suggested(workspace, event_examples(1))
    with acting_as(ANALYST):
        accept(workspace, one, uid="accepted")
    with acting_as(SECOND):
        assert review.flag(workspace, state(workspace, one), "?").decided_by == ANALYST.email
        assert reject(workspace, one, uid="rejected").decided_by == SECOND.email
    with acting_as(LEAD), pytest.raises(FinSieveError, match="Only its author"):
        review.revert(workspace, "rejected")
    with acting_as(SECOND):
        assert review.revert(workspace, "rejected").decided_by == ANALYST.email
    authors = [step.author for step in history(workspace, Task.EVENTS, one)]
    assert authors == [SECOND.email] * 3 + [ANALYST.email]


def test_tables_name_who_decided_but_not_for_a_single_analyst(workspace):
    examples = event_examples(3)
    first, second, _ = suggested(workspace, examples)
    accept(workspace, first)
    assert "decided_by" not in csv_rows(exported(workspace, "events-table"))[0]

    amount = numeral(examples[0].text, "亿", "money")
    offer(workspace, [[amount], [], []], task=Task.NUMERALS)
    with acting_as(ANALYST):
        accept(workspace, second)
    with acting_as(SECOND):
        review.review(workspace, states(workspace, Task.NUMERALS)[0], [amount])
    for name in ("events-table", "events-csv", "records-csv"):
        rows = csv_rows(exported(workspace, name, with_suggestions=True))
        named = {row["id"]: row["decided_by"] for row in rows}
        assert named == {"r0": "", "r1": ANALYST.email, "r2": ""}
    (row,) = csv_rows(exported(workspace, "numerals-csv"))
    assert row["decided_by"] == SECOND.email
    edited = exported(workspace, "events-csv").read_bytes()
    assert add(workspace, "edited.csv", edited).labelled == 0


def test_imports_and_bulk_accepts_have_authors_too(workspace):
    suggested(workspace, event_examples(2))
    with acting_as(ANALYST):
        batch = bulk.accept(workspace, bulk.preview(workspace, Filter(), 0.5))
    with acting_as(SECOND):
        add(workspace, "b.jsonl", json_lines(ccks_records(event_examples(1, seed=1))))
        assert bulk.last_batch(workspace, Task.EVENTS) is None
        assert bulk.undo(workspace, Task.EVENTS, batch.id) == 0
    assert [one.decided_by for one in states(workspace)] == [ANALYST.email] * 2 + [SECOND.email]


@pytest.mark.parametrize("queue", [Queue.INFORMATIVE, Queue.CONFIDENT, Queue.DOCUMENT])
def test_reviewers_who_work_at_once_are_never_handed_the_same_passage(workspace, queue):
    ids = suggested(workspace, event_examples(24))

    def work(number):
        person, done = Person(f"{number}@example.com"), []
        while taken := handed(workspace, person, queue, limit=3):
            with acting_as(person):
                done += [review.review(workspace, one, one.suggested).id for one in taken]
        return done

    with ThreadPoolExecutor(4) as pool:
        done = [one for own in pool.map(work, range(4)) for one in own]
    assert sorted(done) == ids
    with workspace.reading() as connection:
        assert sorted(connection.scalars(select(decisions.c.passage_id))) == ids


def test_holds_keep_their_order_and_lapse_when_a_reviewer_leaves(workspace):
    ids = suggested(workspace, event_examples(12))

    def ids_for(person, **options):
        return [one.id for one in handed(workspace, person, limit=3, **options)]

    assert (ids_for(ANALYST), ids_for(SECOND)) == (ids[:3], ids[3:6])
    assert ids_for(ANALYST, busy=[ids[0]]) == [*ids[1:3], ids[6]]
    with acting_as(LEAD):
        assert remaining(workspace, Filter(), Queue.DOCUMENT) == 5
        assert sorted(bulk.preview(workspace, Filter(), 0.5).versions) == ids[7:]
    with workspace.writing() as connection:
        past = now() - timedelta(seconds=1)
        connection.execute(update(holds).where(holds.c.holder == ANALYST.email).values(until=past))
    assert ids_for(LEAD) == ids[:3]
    assert ids_for(ANALYST, busy=[ids[0]]) == ids[6:9]


def test_a_short_queue_is_shared_out_but_a_single_analyst_holds_nothing(workspace):
    suggested(workspace, event_examples(8))
    assert len(handed(workspace, Person(None, lead=True))) == 8
    assert [len(handed(workspace, one)) for one in (ANALYST, SECOND, LEAD)] == [4, 2, 1]


def test_an_analyst_can_do_none_of_a_leads_actions(workspace, tmp_path, tiny):
    suggested(workspace, event_examples(1))
    archive, training = back_up(workspace), jobs.request_training(workspace, Task.EVENTS)
    new_type = json_lines(ccks_records(event_examples(1, seed=1))).replace(
        '"type": "', '"type": "新'
    )
    actions = [
        lambda: schema_edits.save_type(workspace, None, "回购"),
        lambda: schema_edits.save_role(workspace, "收购", None, "adviser"),
        lambda: schema_edits.retire_type(workspace, "收购"),
        lambda: schema_edits.retire_role(workspace, "收购", "money"),
        lambda: add(workspace, "new.jsonl", new_type, extend_schema=True),
        lambda: models.activate(workspace, 1),
        lambda: jobs.request_training(workspace, Task.NUMERALS, activate=True),
        lambda: jobs.cancel(workspace, training),
        lambda: model_files.import_model(workspace, tiny / "events"),
        lambda: model_files.export_model(workspace, 3, tmp_path / "model"),
        lambda: model_files.prune(workspace, 0),
        lambda: delete_import(workspace, list_imports(workspace)[0]),
        lambda: back_up(workspace),
        lambda: restore(workspace.folder, archive),
        lambda: change_settings(workspace, double_review=50),
    ]

    def everything():
        versions = [(one.id, one.active) for one in models.list_versions(workspace)]
        readers = (load_schema, load_settings, list_imports, jobs.open_jobs)
        return versions, [read(workspace) for read in readers]

    before = everything()
    for action in actions:
        with acting_as(ANALYST), pytest.raises(FinSieveError, match="Only a lead"):
            action()
    assert everything() == before
    with acting_as(LEAD):
        add(workspace, "new.jsonl", new_type, extend_schema=True)
    assert len(load_schema(workspace).types) == 11


def test_an_analysts_retrain_is_a_proposal_and_the_language_is_ones_own(workspace):
    with acting_as(ANALYST):
        job = jobs.request_training(workspace, Task.EVENTS)
        jobs.cancel(workspace, job)
        change_settings(workspace, language="zh")
        assert load_settings(workspace).language == "zh"
    assert jobs.get_job(workspace, job).options == {"task": "events", "propose": True}
    with acting_as(LEAD):
        assert load_settings(workspace).language is None
