"""Rebuild the event starter from FewFC's train and extra files. The dev files are never used."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.augmentation import Augmenter
from benchmarks.data import TRAIN, event_free_sentences, fewfc_without_dev, numeral_corpus
from benchmarks.negatives import event_free_clauses, with_wider_coverage
from benchmarks.training import (
    SCRATCH,
    add_settings,
    continued,
    event_run,
    install,
    recipe_from,
    train,
)
from core.folding import text_hash
from core.labels import Example, Labelling, Task
from core.models.manifest import Manifest, ModelFolder, starter
from core.passages import split_passages
from core.progress import silent
from core.schema import starter_schema
from trainer.features import load_cached
from trainer.recipes import Recipe
from trainer.scoring import calibrated, score_examples
from trainer.trigger_words import TriggerWords

RECIPE = Recipe(layers=4, epochs=5, learning_rate=1.5e-3)


def negatives(labelled: Sequence[Example], words: TriggerWords) -> list[Example]:
    every_type = starter_schema().kinds(Task.EVENTS)
    written = [Example(text, Labelling((), every_type)) for text in event_free_sentences()]
    prose = [span.of(one.text) for one in numeral_corpus() for span in split_passages(one.text)]
    return [
        *written,
        *(Example(text, Labelling((), words.ruled_out(text))) for text in prose[::4]),
        *event_free_clauses(labelled, words, count=1200, seed=0),
    ]


def with_best_thresholds(model: ModelFolder, held_out: Sequence[Example]) -> Manifest:
    loaded = load_cached(model, held_out, SCRATCH / "features", silent)

    def merit(manifest: Manifest) -> float:
        scores = score_examples(replace(loaded, manifest=manifest), held_out)
        print(manifest.trigger_threshold, manifest.argument_threshold, scores, file=sys.stderr)
        return scores["TC"] + scores["AC"]

    best = max(
        (replace(model.manifest, trigger_threshold=t) for t in (0.35, 0.45, 0.55, 0.65)), key=merit
    )
    best = max((replace(best, argument_threshold=t) for t in (0.25, 0.35, 0.45)), key=merit)
    return calibrated(replace(loaded, manifest=best), held_out)


def augmented(examples: Sequence[Example], copies: int) -> list[Example]:
    """The examples and `copies` of each with other names."""
    augmenter = Augmenter(examples, seed=0)
    return [*examples, *(augmenter.swapped(one) for one in examples for _ in range(copies))]


def short_forms(examples: Sequence[Example]) -> list[Example]:
    augmenter, every_type = Augmenter(examples, seed=0), starter_schema().kinds(Task.EVENTS)
    terse = list(filter(None, map(augmenter.terse, examples)))
    return [*terse[::2], *(augmenter.listed(every_type) for _ in range(400))]


def second_stage(widened: Sequence[Example], words: TriggerWords) -> list[Example]:
    """The real sentences again, now with forms, boilerplate and long unpunctuated text."""
    every_type, augmenter = starter_schema().kinds(Task.EVENTS), Augmenter(widened, seed=1)
    quiet = [*event_free_sentences(), *event_free_sentences("no-events-filings")]
    ended = [one for one in widened if one.text.endswith("。")]
    return [
        *widened,
        *short_forms(widened),
        *negatives(widened, words),
        *(Example(text, Labelling((), every_type)) for text in quiet),
        *(augmenter.run_on(one, quiet) for one in ended[::30]),
    ]


def held_apart(labelled: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Examples to train on, and the sixteenth on which thresholds and calibration are chosen."""
    held_out = [example for example in labelled if text_hash(example.text) % 16 == 0]
    return [example for example in labelled if text_hash(example.text) % 16], held_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=starter(Task.EVENTS).path)
    add_settings(parser, SCRATCH / "event-starter")
    arguments = parser.parse_args()

    training, held_out = held_apart(fewfc_without_dev(*TRAIN))
    words = TriggerWords(training)
    widened = [with_wider_coverage(one, words) for one in training]
    examples = [*augmented(widened, copies=1), *short_forms(widened), *negatives(training, words)]
    recipe = recipe_from(RECIPE, arguments)
    first = train(event_run(recipe, examples), arguments.work)
    recipe = replace(recipe, epochs=2, learning_rate=4e-4)
    model = continued(first, recipe, second_stage(widened, words), arguments.work / "second-stage")
    install(model.describe(with_best_thresholds(model, held_out)), arguments.output)


if __name__ == "__main__":
    main()
