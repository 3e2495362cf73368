"""Put labelled examples to a model: to score it, to calibrate it, or to have it label them."""

from collections.abc import Sequence
from dataclasses import replace

from core.labels import Example, Label, Task
from core.messages import Message
from core.models.manifest import Manifest
from core.models.predictor import LoadedModel, Predictor, Query, log_odds
from core.progress import Progress, silent
from core.scores import Scores, score

_CHUNK = 256
_FEWEST_TO_CALIBRATE = 25  # of right labels, and of wrong ones


def predict_examples(
    model: LoadedModel, examples: Sequence[Example], progress: Progress = silent
) -> list[list[Label]]:
    """A numeral model is asked about the labelled numerals, or in unlabelled text about all."""
    predictor, task = Predictor([model]), model.manifest.task
    found: list[list[Label]] = []
    for start in range(0, len(examples), _CHUNK):
        progress(Message("Labelling passages"), start, len(examples))
        queries = [
            Query(example.text, tuple(one.span for one in example.labelling.numerals) or None)
            for example in examples[start : start + _CHUNK]
        ]
        found += [prediction[task].labels for prediction in predictor.predict(queries)]
    return found


def score_labels(task: Task, examples: Sequence[Example], labels: Sequence[list[Label]]) -> Scores:
    return score(task, zip((example.labelling for example in examples), labels, strict=True))


def score_examples(model: LoadedModel, examples: Sequence[Example]) -> Scores:
    return score_labels(model.manifest.task, examples, predict_examples(model, examples))


def completed(
    model: LoadedModel, examples: Sequence[Example], progress: Progress, known: frozenset[str]
) -> list[Example]:
    """Examples with the model's answer for each of `known` on which nobody has checked them."""
    partial = [example for example in examples if not known <= example.labelling.covers]
    answers = iter(predict_examples(model, partial, progress))

    def filled(example: Example) -> Example:
        if known <= example.labelling.covers:
            return example
        labelling = example.labelling.completed_by(
            one for one in next(answers) if one.kind in known
        )
        return replace(example, labelling=replace(labelling, covers=labelling.covers | known))

    return list(map(filled, examples))


def raw_answers(
    model: LoadedModel, examples: Sequence[Example], progress: Progress = silent
) -> list[list[Label]]:
    """`predict_examples`, with confidences that are not calibrated."""
    raw = replace(model, manifest=replace(model.manifest, calibration=(1.0, 0.0)))
    return predict_examples(raw, examples, progress)


def calibrated(
    model: LoadedModel, held_out: Sequence[Example], raw: Sequence[list[Label]] = ()
) -> Manifest:
    """Fit confidences to the share of held-out suggestions that were exactly right.

    `raw` are the model's `raw_answers`, if they are at hand.
    """
    outcomes = [
        ([log_odds(label.confidence or 0)], label in example.labelling.labels)
        for example, labels in zip(held_out, raw or raw_answers(model, held_out), strict=True)
        for label in labels
        if label.kind in example.labelling.covers
    ]
    right = sum(was_right for _, was_right in outcomes)
    if min(right, len(outcomes) - right) < _FEWEST_TO_CALIBRATE:
        return model.manifest
    from sklearn.linear_model import LogisticRegression  # a second to import

    curve = LogisticRegression().fit(*zip(*outcomes, strict=True))
    slope, intercept = float(curve.coef_[0, 0]), float(curve.intercept_[0])
    if slope <= 0:
        return model.manifest
    return replace(model.manifest, calibration=(round(slope, 4), round(intercept, 4)))
