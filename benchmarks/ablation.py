"""The event paper's ablation table on the few-shot benchmark, at a scale that two cores allow.

Every line is the `paper` recipe cut to one member, two encoder layers and a few epochs, with
higher learning rates to make up for them, and a sample of the source data.
"""

import argparse
import shutil
from dataclasses import replace
from functools import partial

from benchmarks.data import fewfc, fewfc_without_dev
from benchmarks.training import SCRATCH, add_settings, event_run, recipe_from, side_by_side, train
from core.labels import Task
from core.models.predictor import load_model
from trainer.recipes import recipe_named, with_settings
from trainer.scoring import score_examples

SCALED = replace(
    recipe_named("paper", Task.EVENTS, warm=False),
    layers=2,
    width=128,
    members=1,
    second_round=0,
    epochs=3,
    pretraining_epochs=1,
    learning_rate=2e-3,
    encoder_learning_rate=1e-4,
    dropout=0.1,
)
SOURCE_SENTENCES = UNLABELLED_SENTENCES = 400

# As in the paper, the later lines each change one thing in the one without pseudo-labels.
LINES: dict[str, dict[str, str]] = {
    "without-pseudo-labels": {},
    "without-source-data": {"only_types": "收购,判决,中标,签署合同,担保"},
    "without-pretraining": {"pretraining_epochs": "0"},
    "concatenation": {"conditioning": "concat"},
    "one-learning-rate": {"layer_rates": "false"},
    "complete": {"second_round": "1"},
    "without-syntax": {"syntax": "none"},
}


def run_line(arguments: argparse.Namespace, line: str) -> None:
    source = fewfc_without_dev("train_base")[:SOURCE_SENTENCES]
    target = fewfc_without_dev("train_trans")
    unlabelled = [one.text for one in fewfc_without_dev("extra_trans")[:UNLABELLED_SENTENCES]]
    recipe = with_settings(recipe_from(SCALED, arguments), LINES[line], warm=False)
    work, first = arguments.work / line, arguments.work / "without-pseudo-labels"
    if line == "complete" and (first / "member-1.json").exists() and not work.exists():
        shutil.copytree(first, work)  # its first round is that model
    examples = target if recipe.only_types else [*source, *target]
    model = train(event_run(recipe, examples, unlabelled), work)
    print(line, score_examples(load_model(model), fewfc("dev_trans")), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="*", default=list(LINES), metavar="LINE")
    add_settings(parser, SCRATCH / "ablation")
    arguments = parser.parse_args()
    side_by_side(partial(run_line, arguments), arguments.lines)


if __name__ == "__main__":
    main()
