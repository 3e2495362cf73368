"""A recipe is the settings of one training run."""

import math
from dataclasses import dataclass, replace

from core.labels import Task

DEFAULT_ENCODER = "google-bert/bert-base-chinese"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    layers: int = 4  # of the encoder, which stays frozen
    width: int = 256
    context: str = "fcd2"
    epochs: int = 10
    fewest_steps: int = 300  # small sets get more epochs, up to `most_epochs`
    most_epochs: int = 60
    batch_tokens: int = 1800
    learning_rate: float = 2e-3
    weight_decay: float = 0.05
    dropout: float = 0.15
    seed: int = 0

    def epochs_for(self, steps_per_epoch: int) -> int:
        wanted = math.ceil(self.fewest_steps / steps_per_epoch)
        return max(self.epochs, min(wanted, self.most_epochs))


def quick(task: Task, *, warm: bool) -> Recipe:
    """Heads on a frozen encoder. A warm start takes fewer, smaller steps, so it forgets less."""
    recipe = Recipe(name="quick")
    if task is Task.NUMERALS:
        recipe = replace(recipe, width=192, dropout=0.3, batch_tokens=1200, learning_rate=1.5e-3)
    if warm:
        recipe = replace(recipe, epochs=4, fewest_steps=150, most_epochs=15, learning_rate=5e-4)
    return recipe
