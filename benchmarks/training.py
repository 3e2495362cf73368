"""What the benchmarks that train have in common. Each resumes from its work folder."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from core.labels import Example, Task
from core.models.manifest import EncoderSpec, ModelFolder
from core.models.networks.encoder import load_pretrained
from core.models.predictor import cores
from core.progress import silent
from core.schema import starter_schema
from trainer.recipes import DEFAULT_ENCODER, Recipe, with_settings
from trainer.runs import Run
from trainer.training import Training

SCRATCH = Path(os.environ.get("FINSIEVE_SCRATCH", Path(tempfile.gettempdir()) / "finsieve-work"))


def add_settings(parser: argparse.ArgumentParser, work: Path) -> None:
    parser.add_argument("--work", type=Path, default=work, help="delete it to start afresh")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")


def typed_settings(arguments: argparse.Namespace) -> dict[str, str]:
    return dict(one.split("=", 1) for one in arguments.set)


def recipe_from(recipe: Recipe, arguments: argparse.Namespace) -> Recipe:
    return with_settings(recipe, typed_settings(arguments), warm=False)


def hub_encoder(recipe: Recipe) -> EncoderSpec:
    return load_pretrained(
        DEFAULT_ENCODER, layers=recipe.layers, taps=recipe.taps, progress=silent
    ).spec


def event_run(recipe: Recipe, examples: Sequence[Example], unlabelled: Sequence[str] = ()) -> Run:
    """A run from the hub's encoder, with nothing of a starter."""
    return Run(
        task=Task.EVENTS,
        recipe=recipe,
        schema=starter_schema(),
        encoders=[hub_encoder(recipe)],
        examples=examples,
        unlabelled=unlabelled,
    )


def train(run: Run, work: Path) -> ModelFolder:
    def note(point: dict[str, float]) -> None:
        print(point, file=sys.stderr)

    return Training(run, work, SCRATCH / "features", on_epoch=note).train()


def continued(
    parent: ModelFolder, recipe: Recipe, examples: Sequence[Example], work: Path
) -> ModelFolder:
    run = Run(
        task=Task.EVENTS, recipe=recipe, schema=starter_schema(), examples=examples, parent=parent
    )
    return train(run, work)


def side_by_side(work: Callable[[str], None], names: Sequence[str]) -> None:
    """A training uses one core well and two badly, so each core gets its own process."""
    with ProcessPoolExecutor(cores(), mp_context=get_context("spawn")) as pool:
        list(pool.map(work, names))


def install(model: ModelFolder, destination: Path) -> None:
    """Replace a starter's weights, and keep its model card."""
    for old in destination.glob("*.safetensors"):
        old.unlink()
    shutil.copytree(model.path, destination, dirs_exist_ok=True)
