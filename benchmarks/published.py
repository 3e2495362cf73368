"""The two benchmarks with published figures. Each trains its own model from the hub's encoder."""

import argparse
from dataclasses import replace

from benchmarks.data import DEV, TRAIN, fewfc, fewfc_without_dev
from benchmarks.train_event_starter import RECIPE, augmented
from benchmarks.training import SCRATCH, add_settings, event_run, recipe_from, train
from core.labels import Example, Task
from core.models.predictor import load_model
from core.schema import starter_schema
from trainer.scoring import score_examples


def on_all_types(examples: list[Example]) -> list[Example]:
    every_type = starter_schema().kinds(Task.EVENTS)
    return [replace(one, labelling=replace(one.labelling, covers=every_type)) for one in examples]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["casee", "few-shot"])
    parser.add_argument("--copies", type=int, default=1, help="with other names, of each sentence")
    add_settings(parser, SCRATCH / "published")
    arguments = parser.parse_args()
    unlabelled = []
    if arguments.benchmark == "casee":
        examples = augmented(on_all_types(fewfc(*TRAIN)), arguments.copies)
        dev = on_all_types(fewfc(*DEV))
    else:
        target = augmented(fewfc_without_dev("train_trans"), arguments.copies)
        examples, dev = [*fewfc_without_dev("train_base"), *target], fewfc("dev_trans")
        unlabelled = [one.text for one in fewfc_without_dev("extra_trans")]
    run = event_run(recipe_from(RECIPE, arguments), examples, unlabelled)
    model = train(run, arguments.work / arguments.benchmark)
    print(arguments.benchmark, score_examples(load_model(model), dev))


if __name__ == "__main__":
    main()
