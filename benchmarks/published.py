"""The two benchmarks that have published figures. Each trains a model of its own."""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarks.data import DEV, TRAIN, fewfc, fewfc_without_dev
from benchmarks.train_event_starter import augmented, held_apart, with_best_thresholds
from benchmarks.training import SCRATCH, continued, event_run, train
from core.labels import Example, Labelling, Task
from core.models.manifest import ModelFolder, starter
from core.models.predictor import load_model
from core.progress import silent
from core.schema import starter_schema
from trainer.recipes import Recipe
from trainer.scoring import completed, score_examples


def report(name: str, model: ModelFolder, dev: list[Example]) -> None:
    print(name, score_examples(load_model(model), dev), flush=True)


def on_all_types(examples: list[Example]) -> list[Example]:
    every_type = starter_schema().kinds(Task.EVENTS)
    return [replace(one, labelling=replace(one.labelling, covers=every_type)) for one in examples]


def casee(work: Path) -> None:
    """The starter learns which types each file leaves unlabelled, as the benchmark demands."""
    training, held_out = held_apart(on_all_types(fewfc(*TRAIN)))
    model = continued(starter(Task.EVENTS), Recipe(epochs=4, learning_rate=1.2e-3), training, work)
    model = model.describe(with_best_thresholds(model, held_out))
    report("casee", model, on_all_types(fewfc(*DEV)))


def few_shot(work: Path) -> None:
    """A model learns from both train files, then from its own labels on more text."""
    recipe = Recipe(epochs=4, batch_tokens=1000, learning_rate=1.5e-3)
    target, dev = augmented(fewfc_without_dev("train_trans"), copies=2), fewfc("dev_trans")
    first = train(event_run(recipe, [*fewfc_without_dev("train_base"), *target]), work / "first")
    report("few-shot, first round", first, dev)

    unlabelled = [Example(one.text, Labelling()) for one in fewfc_without_dev("extra_trans")]
    pseudo = completed(load_model(first), unlabelled, silent, target[0].labelling.covers)
    recipe = replace(recipe, epochs=2, learning_rate=7e-4, dropout=0.25)
    examples = [*target, *(one for one in pseudo if one.labelling.labels)]
    report("few-shot", continued(first, recipe, examples, work / "second"), dev)


def main() -> None:
    benchmarks = {"casee": casee, "few-shot": few_shot}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=benchmarks)
    name = parser.parse_args().name
    benchmarks[name](SCRATCH / name)


if __name__ == "__main__":
    main()
