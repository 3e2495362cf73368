from dataclasses import replace

import pytest
import torch

from core.labels import Example, Labelling, Task
from core.messages import FinSieveError
from core.models.manifest import ModelFolder
from core.models.predictor import load_model
from core.progress import silent
from core.schema import starter_schema
from tests.support.sentences import event_examples, quiet_examples
from trainer.event_loss import Answers, type_loss
from trainer.features import FeatureCache
from trainer.lessons import lessons_from
from trainer.loop import fit
from trainer.recipes import Recipe, recipe_named, with_settings
from trainer.runs import Run
from trainer.scoring import calibrated, predict_examples, score_examples
from trainer.training import Training

SMALL = Recipe(width=32, epochs=3, fewest_steps=0, batch_tokens=300)


def run_of(tiny, recipe=SMALL, examples=None):
    encoder = ModelFolder(tiny / "events").manifest.members[0].encoder
    examples = examples or event_examples(40)
    return Run(
        task=Task.EVENTS,
        recipe=recipe,
        schema=starter_schema(),
        examples=examples,
        encoders=[encoder],
    )


def test_an_uncovered_type_gets_no_gradient(tiny):
    manifest = ModelFolder(tiny / "events").manifest
    lessons = lessons_from(Task.EVENTS, [Example("甲中标", Labelling((), frozenset({"收购"})))])
    odds = torch.zeros(1, 2, requires_grad=True)
    type_loss(odds, Answers.of(lessons, manifest)).backward()
    assert dict(zip(manifest.types, odds.grad[0].tolist(), strict=True)) == {"收购": 0.5, "中标": 0}


def test_a_resumed_training_ends_as_an_unbroken_one(tiny, tmp_path):
    def stop_in_the_last_epoch(stage, done, total):
        if stage.template == "Training" and done > 0.8:
            raise KeyboardInterrupt

    run, points = run_of(tiny), []
    unbroken = Training(run, tmp_path / "unbroken", tmp_path / "features").train()
    with pytest.raises(KeyboardInterrupt):
        Training(run, tmp_path / "broken", tmp_path / "features", stop_in_the_last_epoch).train()
    resumed = Training(
        run, tmp_path / "broken", tmp_path / "features", silent, points.append
    ).train()
    assert [point["epoch"] for point in points] == [3]
    assert resumed.digest == unbroken.digest


class Cramped(torch.nn.Linear):
    """A learner with memory for `room` lessons at once."""

    def __init__(self, room):
        super().__init__(1, 1)
        self.room, self.seen = room, []

    def forward(self, lessons):
        if len(lessons) > self.room:
            raise torch.OutOfMemoryError
        self.seen += [example.text for _, example in lessons]
        return self.weight.sum()


def test_batches_shrink_after_running_out_of_memory(tmp_path):
    examples, learner = event_examples(40), Cramped(3)
    lessons, recipe = lessons_from(Task.EVENTS, examples), replace(SMALL, epochs=1)
    hooks = {"after_step": lambda *_: None, "after_epoch": lambda *_: None}
    fit(learner, lessons, recipe, checkpoint=tmp_path / "a", **hooks)
    assert set(learner.seen) == {example.text for example in examples}
    with pytest.raises(FinSieveError, match="does not fit in memory"):
        fit(Cramped(0), lessons, recipe, checkpoint=tmp_path / "b", **hooks)


def test_the_feature_cache_keeps_to_its_cap_and_mends_a_cut_file(tiny, tmp_path):
    cache = FeatureCache(tmp_path, run_of(tiny).encoders[0], silent)
    texts = [example.text for example in event_examples(20)]
    expected = cache.encode(texts)
    for part in (texts[:10], texts[10:]):
        cache.fill(part, cap=5000)
        assert 3000 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 5000
    next(tmp_path.iterdir()).write_bytes(b"cut")
    assert all((a == b).all() for a, b in zip(cache.encode(texts), expected, strict=True))


def test_calibration_brings_confidence_to_the_share_that_is_right(tiny):
    model = load_model(ModelFolder(tiny / "events"))
    examples = event_examples(200)
    confidences = [labels[0].confidence for labels in predict_examples(model, examples)]
    median = sorted(confidences)[100]
    held_out = [
        replace(one, labelling=replace(one.labelling, labels=())) if confidence < median else one
        for one, confidence in zip(examples, confidences, strict=True)
    ]
    right = sum(confidence >= median for confidence in confidences) / 200
    after = predict_examples(replace(model, manifest=calibrated(model, held_out)), examples)
    assert median > 0.8
    assert sum(labels[0].confidence for labels in after) / 200 == pytest.approx(right, abs=0.03)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"epoch": "3"}, "no setting"),
        ({"epochs": "0"}, "epochs"),
        ({"width": "64"}, "from-scratch"),
    ],
)
def test_a_wrong_setting_is_named(settings, fault):
    with pytest.raises(FinSieveError, match=fault):
        with_settings(recipe_named("quick", Task.EVENTS, warm=True), settings, warm=True)


@pytest.mark.cuda
def test_fine_tuning_learns_on_cuda(tiny, tmp_path):
    recipe = replace(SMALL, fine_tune=True, epochs=30, learning_rate=8e-3)
    run = run_of(tiny, recipe, [*event_examples(150), *quiet_examples()])
    model = Training(run, tmp_path, tmp_path / "features").train()
    assert torch.cuda.max_memory_allocated() > 0
    assert score_examples(load_model(model), event_examples(30, seed=1))["AC"] > 90
