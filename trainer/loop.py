"""The one training loop, for every task and recipe."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import nn

from core.messages import FinSieveError
from core.models.predictor import cores
from core.models.runtime import device
from core.models.tokens import length_sorted_batches
from trainer.checkpoints import resume, save_checkpoint
from trainer.lessons import Lesson
from trainer.recipes import Recipe

_WARM_UP = 0.06  # of the steps; then the rate falls to zero in a line


def _precision() -> str:
    """bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    if device() == "cpu":
        return "bf16" if torch.cpu._is_avx512_bf16_supported() else "no"
    return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"


def _epochs(lessons: Sequence[Lesson], recipe: Recipe) -> list[list[list[int]]]:
    chance = random.Random(recipe.seed)

    def batches() -> list[list[int]]:
        # Jitter makes each epoch's batches different, though still of like lengths.
        lengths = [len(window) * chance.uniform(0.9, 1.1) for window, _ in lessons]
        found = length_sorted_batches(lengths, tokens=recipe.batch_tokens, most=recipe.batch_size)
        return chance.sample(found, len(found))

    return [batches() for _ in range(recipe.epochs_for(len(batches())))]


class _Stepper:
    """Takes optimiser steps. After running out of memory, it feeds each batch in smaller parts."""

    def __init__(self, learner: nn.Module, recipe: Recipe) -> None:
        self._accelerator = Accelerator(cpu=device() == "cpu", mixed_precision=_precision())
        self._learner = learner.to(self._accelerator.device)
        self._parts = 1
        groups = [
            {
                "params": [
                    p for n, p in learner.named_parameters() if n.startswith("encoder.") == own
                ],
                "peak": recipe.encoder_rate if own else recipe.learning_rate,
            }
            for own in (False, True)
        ]
        self.optimizer = self._accelerator.prepare(
            torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)
        )

    def step(self, batch: Sequence[Lesson], rate: float) -> float:
        while (loss := self._gradients(batch)) is None:
            if self._parts >= len(batch):
                raise FinSieveError("One passage does not fit in memory. Train fewer layers.")
            self._parts *= 2
            torch.cuda.empty_cache()
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        if any(parameter.grad is not None for parameter in self._learner.parameters()):
            self._accelerator.clip_grad_norm_(self._learner.parameters(), 5.0)
            self.optimizer.step()
        return loss

    def _gradients(self, batch: Sequence[Lesson]) -> float | None:
        self.optimizer.zero_grad()
        total = 0.0
        try:
            for part in filter(None, (batch[start :: self._parts] for start in range(self._parts))):
                with self._accelerator.autocast():
                    loss = self._learner(part) * len(part) / len(batch)
                self._accelerator.backward(loss)
                total += loss.item()
        except torch.OutOfMemoryError:
            return None
        return total


def fit(
    learner: nn.Module,
    lessons: Sequence[Lesson],
    recipe: Recipe,
    *,
    checkpoint: Path,
    after_step: Callable[[int, int], None],
    after_epoch: Callable[[int, float], None],
) -> None:
    """Train in place, going on from `checkpoint` if it exists.

    `after_step` gets the steps done and their total; `after_epoch` its number and mean loss.
    """
    # Torch's threads wait on each other at every operation: one that shares its core with the
    # pages makes training four times slower than having none.
    torch.set_num_threads(min(max(cores() - 1, 1), 8))
    epochs, stepper = _epochs(lessons, recipe), _Stepper(learner, recipe)
    done = resume(checkpoint, learner, stepper.optimizer)
    step, steps = sum(map(len, epochs[:done])), sum(map(len, epochs))
    for number, batches in enumerate(epochs[done:], done + 1):
        # Seeded by the epoch, so that a resumed run ends as an unbroken one would.
        random.seed(1000 * recipe.seed + number)
        torch.manual_seed(1000 * recipe.seed + number)
        learner.train()
        total = 0.0
        for indices in batches:
            rate = min((step + 1) / _WARM_UP, (steps - step) / (1 - _WARM_UP), steps) / steps
            total += stepper.step([lessons[index] for index in indices], rate)
            step += 1
            after_step(step, steps)
        save_checkpoint(checkpoint, learner, stepper.optimizer, number)
        after_epoch(number, total / len(batches))
    learner.eval()
