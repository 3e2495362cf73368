"""The one training loop, for every task."""

import random
from collections.abc import Callable, Sequence

import torch

from core.labels import Example, Task
from core.messages import FinSieveError, Message
from core.models.manifest import Manifest
from core.models.networks.weights import Network
from core.models.numeral_decoding import numeral_places
from core.models.runtime import device
from core.models.tokens import Batch, Tokenizer, Window, length_sorted_batches
from core.progress import Progress
from trainer.features import FeatureCache
from trainer.losses import batch_loss
from trainer.recipes import Recipe

Lesson = tuple[Window, Example]


def lessons_from(task: Task, examples: Sequence[Example], tokenizer: Tokenizer) -> list[Lesson]:
    """The windows that have something to teach."""
    lessons = [
        (window, example)
        for example in examples
        for window in tokenizer.windows(example.text)
        if task is Task.EVENTS
        or numeral_places(window, (numeral.span for numeral in example.labelling.numerals))
    ]
    if not lessons:
        raise FinSieveError("There is nothing to train on yet. Review or import some labels first.")
    return lessons


def _mixed_precision() -> torch.autocast:
    """bfloat16 where the hardware has it. Where it is emulated it is slower than float32."""
    if device() == "cpu":
        return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())
    return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(False))


def fit(
    network: Network,
    manifest: Manifest,
    lessons: Sequence[Lesson],
    *,
    recipe: Recipe,
    cache: FeatureCache,
    progress: Progress,
    after_epoch: Callable[[int, float], None],
) -> None:
    """Train in place. `after_epoch` gets the epoch's number and its mean loss."""
    cache.fill([window for window, _ in lessons], progress)
    # Jitter makes each epoch's batches different, though still of like lengths.
    jitter = random.Random(recipe.seed)

    def draw_batches() -> list[list[int]]:
        lengths = [len(window) * jitter.uniform(0.9, 1.1) for window, _ in lessons]
        batches = length_sorted_batches(lengths, tokens=recipe.batch_tokens)
        return jitter.sample(batches, len(batches))

    epochs = [draw_batches() for _ in range(recipe.epochs_for(len(draw_batches())))]
    steps = sum(map(len, epochs))
    network.to(device())
    optimizer = torch.optim.AdamW(
        network.parameters(), recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.06 * steps), (steps - step) / (0.94 * steps))
    )
    for number, batches in enumerate(epochs, 1):
        network.train()
        total = 0.0
        for indices in batches:
            windows, examples = zip(*(lessons[index] for index in indices), strict=True)
            batch = Batch.of(windows, [cache.features(window) for window in windows])
            with _mixed_precision():
                loss = batch_loss(network, manifest, batch, examples)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimizer.step()
            schedule.step()
            total += loss.item()
            progress(Message("Training"), schedule.last_epoch, steps)
        after_epoch(number, total / len(batches))
    network.eval()
