import json
from dataclasses import replace

import pytest

from core.labels import Example, Labelling, Task
from core.messages import FinSieveError
from core.models.predictor import load_model
from core.progress import silent
from db import jobs
from db.auto_retrain import retrain_if_due
from db.model_files import export_model, import_model, prune
from db.models import LOG, SNAPSHOT, activate, active_versions, get_version
from db.review import review
from db.settings import change_settings
from tests.support.ltp_model import build_ltp
from tests.support.sentences import (
    ccks_records,
    event_examples,
    finnum_rows,
    json_lines,
    numeral_examples,
    quiet_examples,
)
from tests.support.stored import add, exported, json_records, states, suggest
from trainer.estimates import estimate
from trainer.scoring import score_examples
from trainer.suggesting import Suggester

BRIEF = {"epochs": "1", "fewest_steps": "0", "rehearsal": "false"}
TINY_PAPER = {"width": "32", "learning_rate": "1e-2", "fewest_steps": "0", "dropout": "0"}


def add_events(workspace, examples, name="labels.jsonl", **options):
    records = ccks_records(examples, labelled=options.pop("labelled", True))
    add(workspace, name, json_lines(records), **options)


def test_a_new_type_is_learnt_from_a_few_dozen_without_forgetting(workspace, retrained):
    def renamed(example):
        events = tuple(replace(event, type="增信") for event in example.labelling.events)
        return Example(example.text, Labelling(events, frozenset({"增信"})))

    taught, unseen = ([*map(renamed, event_examples(48, verbs=["担保"], seed=s))] for s in (0, 1))
    add_events(workspace, taught + quiet_examples(), extend_schema=True, covers=("增信",))
    version = retrained(settings={"learning_rate": "4e-3", "batch_tokens": "200"})
    assert version.active
    model, before = load_model(version.model), load_model(get_version(workspace, 3).model)
    assert [set(one.keeps) for one in model.members] == [set(), {"收购", "中标"}]
    old_kinds = event_examples(40, seed=2)
    assert score_examples(model, old_kinds) == score_examples(before, old_kinds)
    assert version.report["data"]["rehearsal"] > 50  # the counterexamples
    assert score_examples(model, unseen)["AC"] > 90


def test_a_type_with_few_labels_is_rehearsed(workspace, retrained):
    add_events(workspace, event_examples(6, verbs=["收购"]))
    version = retrained(settings={"epochs": "1", "fewest_steps": "0", "batch_tokens": "6000"})
    assert version.report["data"]["rehearsal"] > 400
    assert [one.keeps for one in version.model.manifest.members] == [(), ("中标",)]


def test_a_worse_model_is_kept_but_not_activated(workspace, retrained, tiny):
    add_events(workspace, event_examples(80))
    version = retrained(encoders=[str(tiny / "encoder")], settings=BRIEF | {"width": "8"})
    assert (version.active, version.report["outcome"]) == (False, "worse")
    assert version.report["new"]["AC"] < version.report["old"]["AC"]
    assert active_versions(workspace)[Task.EVENTS].id == 3


def test_pseudo_labels_train_but_never_become_labels(workspace, retrained):
    add_events(workspace, event_examples(40))
    add_events(workspace, event_examples(40, seed=5), "news.jsonl", labelled=False)
    version = retrained(settings=BRIEF)
    snapshot = json.loads((version.model.path / SNAPSHOT).read_text())
    assert len(snapshot["pseudo_labelled_passages"]) == version.report["data"]["pseudo"] > 10
    decided = sorted(snapshot["training_decisions"] + snapshot["held_out_decisions"])
    assert decided == list(range(1, 41))
    assert "started on" in (version.model.path / LOG).read_text(encoding="utf-8")
    assert version.report["settings"]["seed"] == 0
    assert sum(bool(one["events"]) for one in json_records(exported(workspace, "ccks"))) == 40
    assert estimate(workspace, Task.EVENTS, version.recipe).measured


def test_with_too_few_labels_the_user_chooses_and_decisions_stand(workspace, retrained):
    add_events(workspace, event_examples(3), labelled=False)
    suggest(workspace)
    first, second, _ = states(workspace)
    review(workspace, first, [])
    review(workspace, second, [replace(second.suggested[0], arguments=())])
    before = exported(workspace, "ccks").read_bytes()
    version = retrained(settings=BRIEF)
    assert (version.active, version.report["outcome"]) == (False, "too few")
    activate(workspace, version.id)
    suggest(workspace)
    assert {state.model_version_id for state in states(workspace)} == {version.id}
    assert exported(workspace, "ccks").read_bytes() == before
    everything = json_records(exported(workspace, "ccks", with_suggestions=True))
    assert [len(record["events"]) for record in everything] == [0, 1, 1]


def test_no_labels_is_a_clear_fault(retrained):
    with pytest.raises(FinSieveError, match="nothing to train on"):
        retrained()


def test_numerals_retrain_through_the_same_job_and_a_proposal_waits(workspace, retrained):
    flipped = [
        row | {"claim": int(row["category"] == "money")}
        for row in finnum_rows(numeral_examples(90))
    ]
    add(workspace, "rows.json", json.dumps(flipped))
    settings = {"rehearsal": "false", "learning_rate": "5e-3"}
    version = retrained(Task.NUMERALS, settings=settings, propose=True)
    assert (version.active, version.report["outcome"]) == (False, "no worse")
    assert version.report["old"]["claim_micro"] < 90 < version.report["new"]["claim_micro"]


def test_the_event_papers_recipe_runs_end_to_end(workspace, retrained, tiny, tmp_path):
    build_ltp(tmp_path / "ltp")
    add_events(workspace, event_examples(80))
    add_events(workspace, event_examples(20, seed=5), "news.jsonl", labelled=False)
    smaller = {"members": "2", "second_round": "1", "epochs": "25", "pretraining_epochs": "1"}
    version = retrained(
        recipe="paper",
        encoders=[str(tiny / "encoder")],
        settings=TINY_PAPER | smaller | {"syntax": str(tmp_path / "ltp")},
        activate=True,
    )
    members = version.model.manifest.members
    assert [one.design.part for one in members] == ["types"] * 2 + ["spans"] * 3
    assert [one.design.type_prefix for one in members] == [False] * 2 + [True] * 3
    assert len({one.encoder.digest for one in members}) == 5
    assert version.report["new"]["AC"] > 80

    follower = retrained(recipe="quick", settings=BRIEF).model.manifest.members
    assert [(one.design.part, one.encoder.digest) for one in follower] == [
        ("whole", members[2].encoder.digest)
    ]


def test_the_numeral_papers_recipe_runs_end_to_end(workspace, retrained, tiny):
    add(workspace, "rows.json", json.dumps(finnum_rows(numeral_examples(80))))
    settings = TINY_PAPER | {"epochs": "8"}
    version = retrained(
        Task.NUMERALS, recipe="paper", encoders=[str(tiny / "encoder")], settings=settings
    )
    designs = [one.design for one in version.model.manifest.members]
    assert [one.context for one in designs] == ["fcd1", "fcd2", "fcd2"]
    assert all(one.input_per_numeral for one in designs)
    assert min(version.report["new"].values()) > 85


def test_a_fine_tuned_model_moves_whole_and_old_ones_are_pruned(workspace, retrained, tmp_path):
    add_events(workspace, event_examples(40))
    tuned = retrained(recipe="full", settings=BRIEF, activate=True)
    assert tuned.model.manifest.members[0].encoder.tuned
    export_model(workspace, tuned.id, tmp_path / "exported")
    assert not (tmp_path / "exported" / SNAPSHOT).exists()
    copy = import_model(workspace, tmp_path / "exported")
    activate(workspace, copy)
    assert prune(workspace, keep=0) == [tuned.id, 3]
    assert not tuned.model.path.exists()
    model = load_model(get_version(workspace, copy).model)
    assert score_examples(model, event_examples(20, seed=3))["AC"] > 90
    with pytest.raises(FinSieveError, match="has been pruned"):
        activate(workspace, 3)
    with pytest.raises(FinSieveError, match="does not hold a FinSieve model"):
        import_model(workspace, tmp_path)


def test_retraining_by_itself_waits_for_enough_decisions(workspace):
    add_events(workspace, event_examples(3), labelled=False)
    change_settings(workspace, retrain_after=2)
    started = []
    for state in states(workspace):
        review(workspace, state, [])
        retrain_if_due(workspace)
        job = jobs.last_training(workspace, Task.EVENTS)
        started.append(bool(job and job.is_open))
        if job:
            jobs.cancel(workspace, job.id)
    assert started == [False, True, False]


def test_a_backlog_of_suggestions_gives_way_to_a_training(workspace):
    add_events(workspace, event_examples(50), labelled=False)
    job_id, suggester = jobs.request_training(workspace, Task.EVENTS), Suggester(workspace, head=10)
    suggester.run(silent)
    assert sum(bool(state.suggested) for state in states(workspace)) == 32
    jobs.cancel(workspace, job_id)
    suggester.run(silent)
    assert all(state.suggested for state in states(workspace))
