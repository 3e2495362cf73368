"""Examples that a model labels for its successor: rehearsals and pseudo-labels."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core.labels import Example, Labelling, Task
from core.models.manifest import STARTERS, ModelFolder
from core.models.predictor import Predictor, Query, load_model
from core.progress import Progress
from db.training_data import Material
from trainer.features import load_cached
from trainer.scoring import completed, predict_examples
from trainer.trigger_words import TriggerWords

_REHEARSED = 460
_COUNTEREXAMPLES = 100
_CERTAIN = 0.7
_ENOUGH_LABELS = {"events": 150, "numerals": 3000}  # of one kind, to do without rehearsal


def _shipped(task: Task, count: int, seed: int) -> list[str]:
    texts = (STARTERS / f"rehearsal-{task}.txt").read_text(encoding="utf-8").splitlines()
    return random.Random(seed).sample(texts, min(len(texts), count))


def counterexamples(kinds: frozenset[str], examples: Sequence[Example]) -> list[Example]:
    """Shipped text without the new types. A model shown only events would see them anywhere."""
    words = TriggerWords(examples)
    return [
        Example(text, Labelling((), absent))
        for text in _shipped(Task.EVENTS, _COUNTEREXAMPLES, 0)
        if (absent := kinds & words.ruled_out(text))
    ]


def confident_labels(
    model: ModelFolder, candidates: Sequence[Material], weight: float, progress: Progress
) -> dict[int, Example]:
    """By passage id, those passages where the model is sure of its labels and of missing none."""
    if not candidates:
        return {}
    task, kinds = model.manifest.task, model.manifest.kinds
    predictions = Predictor.load([model], progress).predict(
        [Query(c.example.text) for c in candidates]
    )
    return {
        one.passage_id: Example(
            one.example.text, Labelling(tuple(found[task].labels), kinds), weight
        )
        for one, found in zip(candidates, predictions, strict=True)
        if found[task].labels and found[task].certainty >= _CERTAIN
    }


def untouched_types(
    founder: ModelFolder, examples: Sequence[Example], progress: Progress, cache: Path
) -> frozenset[str]:
    """The founder's event types of which the examples hold no label and reject no suggestion."""
    labelled = {label.kind for example in examples for label in example.labelling.labels}
    unlabelled = frozenset(founder.manifest.types) - labelled
    checked = [example for example in examples if example.labelling.covers & unlabelled]
    if not checked:
        return unlabelled
    answers = predict_examples(load_cached(founder, checked, cache, progress), checked, progress)
    return unlabelled - {
        label.kind
        for example, labels in zip(checked, answers, strict=True)
        for label in labels
        if label.kind in example.labelling.covers
    }


def rehearsed(
    founder: ModelFolder,
    kinds: frozenset[str],
    examples: Sequence[Example],
    progress: Progress,
    cache: Path | None = None,
) -> tuple[list[Example], list[Example]]:
    """Keep what the founder knew of some kinds, without the data that it learnt from.

    Returns the examples with the founder's answers where nobody checked them for those kinds, and
    its answers on text that ships with FinSieve. Where the user has labels enough, theirs rule.
    With `cache`, the encoder's output is kept there for the training that follows.
    """
    task = founder.manifest.task
    counts = Counter(label.kind for example in examples for label in example.labelling.labels)
    kinds = frozenset(kind for kind in kinds if counts[kind] < _ENOUGH_LABELS[task])
    if not kinds:
        return list(examples), []
    shipped = [Example(text, Labelling()) for text in _shipped(task, _REHEARSED, len(examples))]
    asked = [*examples, *shipped]
    teacher = (
        load_cached(founder, asked, cache, progress) if cache else load_model(founder, progress)
    )
    answered = completed(teacher, asked, progress, kinds)
    return answered[: len(examples)], answered[len(examples) :]
