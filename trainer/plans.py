"""Decide what a retrain trains on. The plan is saved, so that a resumed job sees the same data."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from core.folding import text_hash
from core.labels import Example, Labelling, Task, label_from_json
from core.models.manifest import EncoderSpec, ModelFolder
from core.progress import Progress
from core.storage import written_whole
from db.models import FEATURES, ModelVersion, founder
from db.training_data import Evidence, Material, labelled_passages, unreviewed_passages
from db.workspace import Workspace
from trainer.holdout import may_judge, split
from trainer.recipes import DEFAULT_ENCODER, Recipe
from trainer.runs import trained_texts
from trainer.self_teaching import confident_labels, counterexamples, rehearsed, untouched_types

_MOST_REPEATS = 6
_MOST_CANDIDATES = 600  # unreviewed passages that are tried for confident labels
_MOST_UNLABELLED = 20_000  # for pre-training and the second round


@dataclass(frozen=True)
class Plan:
    active: int  # the version to beat
    examples: list[Example]
    held_out: list[Material]
    unlabelled: list[str]
    encoders: list[EncoderSpec]
    untouched: list[str]
    counts: dict[str, int]  # of the examples, by where they came from
    snapshot: dict[str, list[Any]]  # ids; decisions never change, so they stand for the data

    def save(self, path: Path) -> None:
        stored = vars(self) | {
            "examples": list(map(_example_json, self.examples)),
            "held_out": [(_example_json(one.example), *one[1:]) for one in self.held_out],
            "encoders": list(map(asdict, self.encoders)),
        }
        with written_whole(path) as draft:
            draft.write_text(json.dumps(stored))

    @staticmethod
    def load(path: Path) -> "Plan":
        stored = json.loads(path.read_text())
        return replace(
            Plan(**stored),
            examples=[_example(*one) for one in stored["examples"]],
            held_out=[
                Material(_example(*e), Evidence(k), *rest) for e, k, *rest in stored["held_out"]
            ],
            encoders=[EncoderSpec(**one) for one in stored["encoders"]],
        )


def _example_json(example: Example) -> list[Any]:
    labels = [label.to_json() for label in example.labelling.labels]
    return [example.text, labels, sorted(example.labelling.covers), example.weight]


def _example(text: str, labels: list[Any], covers: list[str], weight: float) -> Example:
    return Example(text, Labelling(tuple(map(label_from_json, labels)), frozenset(covers)), weight)


def _for_recipe(material: Material, recipe: Recipe, kinds: frozenset[str]) -> Material:
    labelling = material.example.labelling
    weight = recipe.bulk_weight if material.evidence is Evidence.BULK else 1
    example = Example(material.example.text, labelling.only(kinds) if kinds else labelling, weight)
    return material._replace(example=example)


def _can_stand_beside(oldest: ModelFolder, active: ModelFolder) -> bool:
    """Whether the old heads can go on running without an encoder pass of their own."""
    digest = active.manifest.members[0].encoder.digest
    return all(
        one.encoder.digest == digest and one.design.part == "whole" and not one.keeps
        for one in oldest.manifest.members
    )


def make_plan(
    workspace: Workspace,
    active: ModelVersion,
    recipe: Recipe,
    *,
    kinds: frozenset[str],
    encoders: list[str] | None,
    progress: Progress,
) -> Plan:
    """With `encoders` (by default, if empty) it starts from those; with None, from `active`."""
    task: Task = active.task
    labelled = [_for_recipe(one, recipe, kinds) for one in labelled_passages(workspace, task)]
    labelled = [one for one in labelled if one.example.labelling != Labelling()]
    training, held_out = split(labelled, trained_texts(active.model))
    examples = [one.example for one in training]
    counts: dict[str, int] = Counter(one.evidence for one in training)
    snapshot: dict[str, list[Any]] = {
        "training_decisions": [one.decision_id for one in training],
        "held_out_decisions": [one.decision_id for one in held_out],
    }
    taken = {one.text_hash for one in labelled}

    def unreviewed(limit: int) -> list[Material]:
        """Text that could one day judge is left out, since a trained-on text never can."""
        found = unreviewed_passages(workspace, task, limit)
        return [one for one in found if one.text_hash not in taken and not may_judge(one)]

    specs, unlabelled, untouched = [], [], frozenset[str]()
    if encoders is None and examples:
        candidates = unreviewed(min(len(examples), _MOST_CANDIDATES) * recipe.pseudo_labels)
        pseudo = confident_labels(active.model, candidates, recipe.pseudo_weight, progress)
        rehearsal: list[Example] = []
        if recipe.rehearsal:
            oldest, cache = founder(workspace, active).model, None
            if _can_stand_beside(oldest, active.model) and not recipe.fine_tune:
                cache = workspace.cache / FEATURES
                untouched = untouched_types(oldest, examples, progress, cache)
            at_risk = oldest.manifest.kinds - untouched
            examples, rehearsal = rehearsed(oldest, at_risk, examples, progress, cache)
            taught = frozenset(
                label.kind for one in training for label in one.example.labelling.labels
            )
            rehearsal += counterexamples(taught - oldest.manifest.kinds, examples)
        rehearsal = [one for one in rehearsal if text_hash(one.text) not in taken]
        # A few dozen new labels would be lost among the rehearsed ones.
        repeats = min(max(round(len(rehearsal) / len(examples)), 1), _MOST_REPEATS)
        examples = [*examples * repeats, *pseudo.values(), *rehearsal]
        counts |= {"pseudo": len(pseudo), "rehearsal": len(rehearsal)}
        snapshot["pseudo_labelled_passages"] = list(pseudo)
    elif examples:
        from core.models.networks.encoder import load_pretrained  # transformers is slow to import

        names = encoders or [DEFAULT_ENCODER]
        specs = [
            load_pretrained(name, layers=recipe.layers, taps=recipe.taps, progress=progress).spec
            for name in names
        ]
        if recipe.pretraining_epochs or recipe.second_round:
            others = unreviewed(_MOST_UNLABELLED)
            unlabelled = [one.example.text for one in others]
            snapshot["unlabelled_passages"] = [one.passage_id for one in others]
    return Plan(
        active.id, examples, held_out, unlabelled, specs, sorted(untouched), dict(counts), snapshot
    )
