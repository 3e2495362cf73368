"""A recipe is the settings of one training run. docs/training.md explains each."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from core.labels import Task
from core.messages import FinSieveError
from core.models.manifest import Design

DEFAULT_ENCODER = "google-bert/bert-base-chinese"

Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]
Rate = Annotated[float, Field(gt=0, le=1)]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True, kw_only=True)
class Recipe(Design):
    layers: Size | None = 8  # of the encoder; None for all
    taps: tuple[Annotated[int, Field(ge=1, le=255)], ...] = (4,)
    fine_tune: bool = False
    pretraining_epochs: Count = 0
    separate_detector: bool = False
    members: Size = 1
    folds: bool = False
    contexts: tuple[str, ...] = ()  # the members' feature sets in turn; by default, `context`
    second_round: Count = 0  # members that also train on the first round's pseudo-labels
    rehearsal: bool = True
    pseudo_labels: bool = True
    pseudo_weight: Share = 0.3
    bulk_weight: Share = 0.5
    rules: bool = True
    only_types: tuple[str, ...] = ()
    epochs: Size = 10
    fewest_steps: Count = 300  # small sets get more epochs, up to `most_epochs`
    most_epochs: Size = 60
    batch_tokens: Size = 1800
    batch_size: Size | None = None
    learning_rate: Rate = 2e-3
    encoder_learning_rate: Rate = 5e-5
    layer_rates: bool = True
    trigger_weight: Share = 0.5
    weight_decay: Share = 0.05
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.15
    seed: Count = 0

    @property
    def design(self) -> Design:
        return Design(**{one.name: getattr(self, one.name) for one in fields(Design)})

    @property
    def encoder_rate(self) -> float:
        return self.encoder_learning_rate if self.layer_rates else self.learning_rate

    def epochs_for(self, steps_per_epoch: int) -> int:
        wanted = math.ceil(self.fewest_steps / steps_per_epoch)
        return max(self.epochs, min(wanted, self.most_epochs))


_QUICK = {
    Task.EVENTS: Recipe(),
    Task.NUMERALS: Recipe(
        layers=4, width=192, dropout=0.3, batch_tokens=1200, learning_rate=1.5e-3
    ),
}
_WARM: dict[str, Any] = {
    "layers": 4,  # for the time estimate; the parent's encoder decides
    "epochs": 3,
    "fewest_steps": 150,
    "most_epochs": 15,
    "learning_rate": 7e-4,
    "encoder_learning_rate": 2e-5,
}
_AS_PUBLISHED = Recipe(
    layers=None,
    taps=(),
    fine_tune=True,
    pseudo_labels=False,
    pseudo_weight=1,
    dropout=0.3,
    batch_tokens=8192,
    fewest_steps=0,
)
_PAPER = {
    Task.EVENTS: replace(
        _AS_PUBLISHED,
        pretraining_epochs=3,
        separate_detector=True,
        type_prefix=True,
        members=5,
        folds=True,
        second_round=10,
        batch_size=8,
        learning_rate=1e-4,
        encoder_learning_rate=2e-5,
        trigger_weight=0.2,
    ),
    Task.NUMERALS: replace(
        _AS_PUBLISHED,
        input_per_numeral=True,
        syntax="none",
        members=3,
        contexts=("fcd1", "fcd2", "fcd2"),
        batch_size=16,
        learning_rate=1e-5,
        encoder_learning_rate=1e-5,
    ),
}


_FIXED_BY_PARENT = {one.name for one in fields(Design)} | {
    "layers",
    "taps",
    "pretraining_epochs",
    "separate_detector",
    "members",
    "folds",
    "contexts",
    "second_round",
}


def default_recipe(*, on_gpu: bool) -> str:
    return "full" if on_gpu else "quick"


def recipe_named(name: str, task: Task, *, warm: bool) -> Recipe:
    """A warm start takes fewer, smaller steps, so that it forgets less."""
    if name == "paper":
        return _PAPER[task]
    recipe = _QUICK[task]
    if name == "full":
        recipe = replace(recipe, fine_tune=True, layers=None, taps=(), learning_rate=1e-3)
    return replace(recipe, **_WARM) if warm else recipe


def with_settings(recipe: Recipe, settings: Mapping[str, str], *, warm: bool) -> Recipe:
    """A recipe with some settings changed, given as the user typed them."""
    values: dict[str, Any] = asdict(recipe)
    for name, typed in settings.items():
        if name not in values or name == "part":
            known = ", ".join(sorted(values.keys() - {"part"}))
            raise FinSieveError(
                "There is no setting “{name}”. Use one of {known}.", name=name, known=known
            )
        if warm and name in _FIXED_BY_PARENT:
            raise FinSieveError("“{name}” can be set only with --from-scratch.", name=name)
        if isinstance(values[name], tuple):
            values[name] = [part.strip() for part in typed.split(",") if part.strip()]
        else:
            values[name] = None if typed == "all" else typed
    try:
        changed = TypeAdapter(Recipe).validate_python(values)
    except ValidationError as error:
        fault = error.errors()[0]
        raise FinSieveError(
            "{place}: {fault}", place=str(fault["loc"][0]), fault=fault["msg"]
        ) from None
    if changed.width < 8 or changed.width % 8 or set(changed.contexts) - {"fcd1", "fcd2"}:
        raise FinSieveError("“width” must be a multiple of 8, and “contexts” fcd1 or fcd2.")
    return changed
