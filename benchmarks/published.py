"""The two benchmarks with published figures. Each trains its own model from the hub's encoder."""

import argparse
import shutil
from dataclasses import replace
from functools import partial

from benchmarks.data import DEV, TRAIN, fewfc, fewfc_without_dev
from benchmarks.train_event_starter import RECIPE, augmented
from benchmarks.training import SCRATCH, add_settings, event_run, recipe_from, side_by_side, train
from core.labels import Example, Task
from core.models.predictor import load_model
from core.schema import starter_schema
from trainer.recipes import with_settings
from trainer.scoring import score_examples

# Copies of each target sentence with other names, and changes to the starter's recipe.
FEW_SHOT: dict[str, tuple[int, dict[str, str]]] = {
    "few-shot-plain": (0, {}),
    "few-shot-swapped": (3, {}),
    "few-shot": (3, {"second_round": "1", "pseudo_weight": "1"}),
}


def on_all_types(examples: list[Example]) -> list[Example]:
    every_type = starter_schema().kinds(Task.EVENTS)
    return [replace(one, labelling=replace(one.labelling, covers=every_type)) for one in examples]


def run_benchmark(arguments: argparse.Namespace, name: str) -> None:
    recipe, unlabelled = RECIPE, []
    if name == "casee":
        examples, dev = augmented(on_all_types(fewfc(*TRAIN)), 1), on_all_types(fewfc(*DEV))
    else:
        copies, settings = FEW_SHOT[name]
        target = augmented(fewfc_without_dev("train_trans"), copies)
        examples, dev = [*fewfc_without_dev("train_base"), *target], fewfc("dev_trans")
        unlabelled = [one.text for one in fewfc_without_dev("extra_trans")[:1500]]
        recipe = with_settings(recipe, settings, warm=False)
    work, first = arguments.work / name, arguments.work / "few-shot-swapped"
    if recipe.second_round and (first / "member-0.json").exists() and not work.exists():
        shutil.copytree(first, work)  # its first round is that model
    model = train(event_run(recipe_from(recipe, arguments), examples, unlabelled), work)
    print(name, score_examples(load_model(model), dev), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["casee", *FEW_SHOT], metavar="NAME")
    add_settings(parser, SCRATCH / "published")
    arguments = parser.parse_args()
    side_by_side(partial(run_benchmark, arguments), arguments.names)


if __name__ == "__main__":
    main()
