"""A run is all that decides a training's result: the recipe, the data and where it starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.labels import Example, Task
from core.messages import FinSieveError
from core.models.manifest import Design, EncoderSpec, Manifest, ModelFolder
from core.models.tokens import windows_of
from core.schema import Schema
from trainer.recipes import Recipe


class Seat(NamedTuple):
    """A member that is to be trained."""

    encoder: EncoderSpec
    design: Design
    heads: Path | None = None  # the weights that it starts from
    fold: int | None = None  # the share of the examples that it does not see


@dataclass(frozen=True, kw_only=True)
class Run:
    task: Task
    recipe: Recipe
    schema: Schema
    examples: Sequence[Example]
    held_out: Sequence[Example] = ()
    unlabelled: Sequence[str] = ()  # for pre-training, and for the second round's pseudo-labels
    encoders: Sequence[EncoderSpec] = ()  # where there is no parent; the members take them in turn
    parent: ModelFolder | None = None
    founder: ModelFolder | None = None  # the oldest ancestor
    untouched: Sequence[str] = ()  # the types that the founder's heads go on answering for

    @cached_property
    def manifest(self) -> Manifest:
        """The new model's description, without members yet."""
        known = self.parent.manifest if self.parent else Manifest(task=self.task)
        known = replace(known, members=(), rules=self.recipe.rules)
        shown = {label.kind for one in self.examples for label in one.labelling.labels}
        if self.task is Task.NUMERALS and shown:
            return known
        # A type that no example shows would be guessed at random, so the model does not get it.
        taught = [one for one in self.schema.types if one.key in shown or one.key in known.types]
        if not (self.examples and taught):
            raise FinSieveError(
                "There is nothing to train on yet. Review or import some labels first."
            )
        # New types and roles go last, so that a parent's rows keep their places.
        types = known.types | {one.key: [role.key for role in one.active_roles] for one in taught}
        roles = dict.fromkeys([*known.roles, *(role for own in types.values() for role in own)])
        names = {
            one.key: (windows_of(one.name) or windows_of("?"))[0].folded[:64] for one in taught
        }
        names = {key: known.names.get(key) or names[key] for key in types}
        return replace(known, types=types, roles=list(roles), names=names)

    def seats(self, count: int, encoders: Sequence[EncoderSpec]) -> list[Seat]:
        """`count` members that start from bare encoders."""
        recipe = self.recipe
        contexts = recipe.contexts or [recipe.context]
        separate = self.task is Task.EVENTS and (recipe.separate_detector or recipe.type_prefix)
        design = replace(recipe.design, part="spans" if separate else "whole")
        return [
            Seat(
                encoders[index % len(encoders)],
                replace(design, context=contexts[index % len(contexts)]),  # type: ignore[arg-type]
                fold=index % recipe.members if recipe.folds and recipe.members > 1 else None,
            )
            for index in range(count)
        ]

    def first_round(self, encoders: Sequence[EncoderSpec]) -> list[Seat]:
        if self.parent:
            return _inherited(self.parent, single=self.recipe.fine_tune)
        seats = self.seats(self.recipe.members, encoders)
        detectors = [
            seat._replace(design=replace(seat.design, part="types", type_prefix=False))
            for seat in seats
            if seat.design.part == "spans"
        ]
        return [*detectors, *seats]


def _inherited(parent: ModelFolder, *, single: bool) -> list[Seat]:
    """The parent's members that can go on sharing one pass of one encoder."""
    members = [
        pair for pair in enumerate(parent.manifest.members) if pair[1].design.part != "types"
    ]
    encoder = members[0][1].encoder
    seats = [
        Seat(
            encoder,
            replace(member.design, part="whole", type_prefix=False, input_per_numeral=False),
            parent.heads(index),
        )
        for index, member in members
        if member.encoder.digest == encoder.digest and not member.keeps
    ]
    return seats[:1] if single else seats


def trained_texts(model: ModelFolder | None) -> set[int]:
    return set(np.load(model.trained_texts).tolist()) if model else set()
