"""Rebuild the event starter from FewFC's train and extra files. The dev files are never used."""

import argparse
import itertools
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.data import TRAIN, event_free_sentences, fewfc_without_dev, numeral_corpus
from core.folding import text_hash
from core.labels import Example, Labelling, Task
from core.models.manifest import Manifest, ModelFolder, starter
from core.models.networks.encoder import load_pretrained
from core.models.predictor import Predictor
from core.passages import split_passages
from core.progress import silent
from core.schema import starter_schema
from trainer.negatives import TriggerWords, event_free_clauses, with_wider_coverage
from trainer.recipes import DEFAULT_ENCODER, quick
from trainer.training import Run, score_examples, train_model


def negatives(labelled: Sequence[Example], words: TriggerWords) -> list[Example]:
    every_type = starter_schema().kinds(Task.EVENTS)
    written = [Example(text, Labelling((), every_type)) for text in event_free_sentences()]
    prose = [span.of(one.text) for one in numeral_corpus() for span in split_passages(one.text)]
    return [
        *written,
        *(Example(text, Labelling((), words.ruled_out(text))) for text in prose[::4]),
        *event_free_clauses(labelled, words, count=1200, seed=0),
    ]


def best_thresholds(model: ModelFolder, held_out: Sequence[Example]) -> Manifest:
    (loaded,) = Predictor.load([model]).models
    scored = []
    for trigger, argument in itertools.product((0.35, 0.45, 0.55), (0.25, 0.35, 0.45)):
        manifest = replace(model.manifest, trigger_threshold=trigger, argument_threshold=argument)
        scores = score_examples(Predictor([replace(loaded, manifest=manifest)]), held_out)
        print(trigger, argument, scores, file=sys.stderr)
        scored.append((scores["TC"] + scores["AC"], manifest))
    return max(scored, key=lambda pair: pair[0])[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=starter(Task.EVENTS).path)
    parser.add_argument("--epochs", type=int, default=12)
    arguments = parser.parse_args()

    labelled = fewfc_without_dev(*TRAIN)
    held_out = [example for example in labelled if text_hash(example.text) % 16 == 0]
    training = [example for example in labelled if text_hash(example.text) % 16]
    words = TriggerWords(training)
    recipe = replace(quick(Task.EVENTS, warm=False), epochs=arguments.epochs)
    run = Run(
        task=Task.EVENTS,
        recipe=recipe,
        schema=starter_schema(),
        encoder=load_pretrained(DEFAULT_ENCODER, layers=recipe.layers, progress=silent).spec,
        examples=[with_wider_coverage(example, words) for example in training],
        rehearsal=negatives(training, words),
        held_out=held_out,
    )
    with tempfile.TemporaryDirectory() as cache:
        model = train_model(
            run,
            arguments.output,
            cache_folder=Path(cache),
            progress=silent,
            on_epoch=lambda point: print(point, file=sys.stderr),
        )
    model.describe(best_thresholds(model, held_out))


if __name__ == "__main__":
    main()
