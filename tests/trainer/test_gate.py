from dataclasses import replace

from core.folding import text_hash
from core.labels import Task
from db.training_data import Evidence, Material
from tests.support.sentences import event_examples
from trainer.gate import Outcome, judge
from trainer.holdout import split


def materials(count, evidence=Evidence.IMPORTED, *, per_document=1, seed=0):
    return [
        Material(one, evidence, n, n, text_hash(one.text), f"{seed}-{n // per_document}")
        for n, one in enumerate(event_examples(count, seed=seed))
    ]


def answers(held_out, wrong=()):
    """The right labels, but at the rows in `wrong` without their first argument."""
    return [
        [replace(e, arguments=e.arguments[row in wrong :]) for e in one.example.labelling.events]
        for row, one in enumerate(held_out)
    ]


def outcome(held_out, *, old_wrong=(), new_wrong=()):
    old, new = answers(held_out, old_wrong), answers(held_out, new_wrong)
    return judge(Task.EVENTS, held_out, old, new)["outcome"]


def test_whole_documents_are_held_out_and_stay_so():
    labelled = materials(400, per_document=4)
    training, held_out = split(labelled[:200], set())
    assert 20 <= len(held_out) <= 70
    assert not {one.document for one in training} & {one.document for one in held_out}
    assert {one.text_hash for one in held_out} < {
        one.text_hash for one in split(labelled, set())[1]
    }


def test_a_copy_of_a_held_out_text_is_not_trained_on():
    labelled = materials(100)
    copies = [one._replace(document=f"copy-{one.document}") for one in labelled]
    training, held_out = split(labelled + copies, set())
    assert held_out
    assert not {one.text_hash for one in training} & {one.text_hash for one in held_out}


def test_neither_bulk_labels_nor_trained_text_can_judge():
    assert split(materials(100, Evidence.BULK), set())[1] == []
    labelled = materials(100)
    assert split(labelled, {one.text_hash for one in labelled}) == (labelled, [])


def test_a_single_document_is_split_by_passage():
    training, held_out = split(materials(100, per_document=100), set())
    assert 10 <= len(held_out) <= 30
    assert len(training) == 100 - len(held_out)


def test_only_a_model_that_is_no_worse_passes():
    held_out = materials(10)
    assert outcome(held_out, old_wrong=[0], new_wrong=[1]) is Outcome.NO_WORSE
    assert outcome(held_out, old_wrong=[0], new_wrong=[1, 2]) is Outcome.WORSE
    assert outcome(held_out[:4], old_wrong=[0]) is Outcome.TOO_FEW


def test_accepted_labels_cannot_lock_a_better_model_out():
    accepted = materials(40, Evidence.ACCEPTED, seed=1)
    assert outcome(accepted, new_wrong=[0]) is Outcome.UNDECIDED
    differences = {"old_wrong": range(40, 43), "new_wrong": range(10)}
    assert outcome(accepted + materials(20), **differences) is Outcome.NO_WORSE
    assert outcome(accepted + materials(6, Evidence.CORRECTED), **differences) is Outcome.UNDECIDED


def test_the_report_has_parts_and_examples_but_no_text():
    held_out = materials(10)
    report = judge(Task.EVENTS, held_out, answers(held_out, [2]), answers(held_out, [7]))
    assert [one["passage_id"] for one in report["better"]] == [2]
    assert [one["passage_id"] for one in report["worse"]] == [7]
    assert {part[:2] for part in report["new_parts"]} >= {("收购", "money"), ("中标", "trigger")}
    assert "亿元" not in str(report)
