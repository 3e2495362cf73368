"""Say before a training starts where it will run and about how long it will take."""

import math
from dataclasses import dataclass

from core.labels import Task
from db.models import list_versions
from db.trainers import trainer_card
from db.training_data import amounts_by_origin
from db.workspace import Workspace
from trainer.recipes import Recipe, recipe_named

_START_SECONDS = 25  # loading, compiling and judging
_REHEARSAL_CHARACTERS = 40_000
_FIRST_GUESS = {False: 1.6e-4, True: 1e-5}  # seconds for a unit of work, by whether on a GPU
_LAYER_COST = 1.2  # of fine-tuning one encoder layer, where training the heads costs 1


@dataclass(frozen=True)
class Estimate:
    seconds: float
    measured: bool  # whether it rests on an earlier training in this workspace


def work_of(recipe: Recipe, characters: int) -> float:
    """Characters trained on, weighted by what a pass over one costs."""
    epochs = recipe.epochs_for(max(math.ceil(characters / recipe.batch_tokens), 1))
    members = recipe.members * (1 + recipe.separate_detector) + recipe.second_round
    cost = 1 + _LAYER_COST * (recipe.layers or 12) * recipe.fine_tune
    return characters * (epochs * members + recipe.pretraining_epochs + 1) * cost


def estimate(workspace: Workspace, task: Task, name: str) -> Estimate:
    warm, card = name != "paper", trainer_card(workspace)
    amounts = amounts_by_origin(workspace, task)
    characters = sum(amount.characters for origin, amount in amounts.items() if origin)
    work = work_of(recipe_named(name, task, warm=warm), characters + _REHEARSAL_CHARACTERS * warm)
    for version in list_versions(workspace):
        report = version.report
        if (version.task, version.recipe, report.get("device")) == (
            task,
            name,
            card,
        ) and report.get("seconds"):
            start = min(_START_SECONDS, report["seconds"] / 2)
            return Estimate(start + work * (report["seconds"] - start) / report["work"], True)
    return Estimate(_START_SECONDS + work * _FIRST_GUESS[bool(card)], False)
