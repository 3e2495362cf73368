"""Training and inference on a CUDA card, against a plain loop: float32, batch 8, padded to 400.

The plain loop runs the 12-layer encoder alone. FinSieve runs its heads too, on as many layers.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import torch

from benchmarks.data import fewfc_without_dev
from benchmarks.training import event_run
from core.labels import Task
from core.messages import Message
from core.models.networks.encoder import load_pretrained
from core.models.predictor import load_model
from core.models.runtime import graphics_card
from core.progress import silent
from trainer.recipes import DEFAULT_ENCODER, recipe_named
from trainer.scoring import predict_examples
from trainer.training import Training

_PLAIN_BATCHES = 50


def plain_rate(*, training: bool) -> float:
    encoder = load_pretrained(DEFAULT_ENCODER, layers=None, progress=silent).cuda().train(training)
    optimizer = torch.optim.AdamW(encoder.parameters(), 2e-5)
    ids = torch.randint(1000, 8000, (8, 400), device="cuda")
    for step in range(-3, _PLAIN_BATCHES):
        if step == 0:
            torch.cuda.synchronize()
            began = time.monotonic()
        with torch.set_grad_enabled(training):
            features = encoder(ids)
        if training:
            optimizer.zero_grad()
            features.mean().backward()
            optimizer.step()
    torch.cuda.synchronize()
    return 8 * _PLAIN_BATCHES / (time.monotonic() - began)


def main() -> None:
    if not graphics_card():
        sys.exit("This benchmark needs a CUDA card.")
    examples, steps = fewfc_without_dev("train_base", "extra_trans"), []

    def clock(stage: Message, done: float, total: float) -> None:
        if stage.template == "Training":
            steps.append(time.monotonic())

    recipe = replace(recipe_named("full", Task.EVENTS, warm=False), epochs=1, fewest_steps=0)
    with tempfile.TemporaryDirectory() as name:
        training = Training(event_run(recipe, examples), Path(name), Path(name), clock)
        model = load_model(training.train())
        predict_examples(model, examples[:256])
        began = time.monotonic()
        predict_examples(model, examples)
        seconds = {True: steps[-1] - steps[0], False: time.monotonic() - began}
    print(graphics_card())
    for name, is_training in (("training", True), ("inference", False)):
        rate, plain = len(examples) / seconds[is_training], plain_rate(training=is_training)
        print(f"{name}: {rate:.0f} sentences/s, {rate / plain:.1f} times the plain {plain:.0f}")


if __name__ == "__main__":
    main()
