"""From labelled examples to a saved, calibrated model."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from core.folding import text_hash
from core.labels import Example, Label, Task
from core.models.manifest import EncoderSpec, Manifest, ModelFolder
from core.models.networks.events import EventNetwork
from core.models.networks.serving import TorchHeads
from core.models.networks.weights import inherit, new_network, save_network
from core.models.predictor import LoadedModel, Predictor, Query, log_odds
from core.models.runtime import Encoder, device, load_encoder
from core.progress import Progress
from core.schema import Schema
from core.scores import Scores, score
from trainer.features import FeatureCache
from trainer.loop import fit, lessons_from
from trainer.recipes import Recipe

_WATCHED = 150  # held-out passages scored after each epoch, for the curve
_FEWEST_TO_CALIBRATE = 30  # of right labels, and of wrong ones


@dataclass(frozen=True, kw_only=True)
class Run:
    task: Task
    recipe: Recipe
    schema: Schema
    encoder: EncoderSpec
    examples: Sequence[Example]
    held_out: Sequence[Example]
    rehearsal: Sequence[Example] = ()  # trained on too, but not a person's labels
    parent: ModelFolder | None = None


def predict_examples(predictor: Predictor, examples: Sequence[Example]) -> list[list[Label]]:
    """What a one-task predictor says. For numerals, it is asked about the labelled ones."""
    queries = [
        Query(example.text, tuple(numeral.span for numeral in example.labelling.numerals))
        for example in examples
    ]
    task = predictor.models[0].manifest.task
    return [prediction[task] for prediction in predictor.predict(queries)]


def score_examples(predictor: Predictor, examples: Sequence[Example]) -> Scores:
    gold = [example.labelling for example in examples]
    pairs = zip(gold, predict_examples(predictor, examples), strict=True)
    return score(predictor.models[0].manifest.task, pairs)


def trained_texts(model: ModelFolder | None) -> set[int]:
    return set(np.load(model.trained_texts).tolist()) if model else set()


def _manifest(run: Run) -> Manifest:
    if run.parent:
        manifest = run.parent.manifest
    else:
        manifest = Manifest(
            task=run.task, encoder=run.encoder, width=run.recipe.width, context=run.recipe.context
        )
    if run.task is Task.NUMERALS:
        return manifest
    # A type that no example shows would be guessed at random, so the model does not get it.
    shown = {event.type for example in run.examples for event in example.labelling.events}
    types = manifest.types | {
        one.key: [role.key for role in one.active_roles]
        for one in run.schema.types
        if one.key in shown or one.key in manifest.types
    }
    # New types and roles go last, so that a parent's rows keep their places.
    roles = dict.fromkeys([*manifest.roles, *(role for own in types.values() for role in own)])
    return replace(manifest, types=types, roles=list(roles))


def _name_features(run: Run, manifest: Manifest, encoder: Encoder) -> torch.Tensor:
    """Equation 7's mean over each type's name: [types, encoder width]."""
    names = [run.schema.by_key[key].name for key in manifest.types]
    windows = [encoder.tokenizer.windows(name)[0] for name in names]
    return torch.tensor(np.array([one[1:-1].mean(0) for one in encoder.encode(windows)]))


def _calibrated(model: LoadedModel, held_out: Sequence[Example]) -> Manifest:
    """Fit confidences to the share of held-out suggestions that were exactly right."""
    from sklearn.linear_model import LogisticRegression

    raw = replace(model, manifest=replace(model.manifest, calibration=(1.0, 0.0)))
    outcomes = [
        ([log_odds(label.confidence or 0)], label in example.labelling.labels)
        for example, labels in zip(
            held_out, predict_examples(Predictor([raw]), held_out), strict=True
        )
        for label in labels
        if label.kind in example.labelling.covers
    ]
    right = sum(was_right for _, was_right in outcomes)
    if min(right, len(outcomes) - right) < _FEWEST_TO_CALIBRATE:
        return model.manifest
    curve = LogisticRegression().fit(*zip(*outcomes, strict=True))
    slope, intercept = float(curve.coef_[0, 0]), float(curve.intercept_[0])
    return replace(model.manifest, calibration=(round(slope, 4), round(intercept, 4)))


def train_model(
    run: Run,
    destination: Path,
    *,
    cache_folder: Path,
    progress: Progress,
    on_epoch: Callable[[dict[str, float]], None],
) -> ModelFolder:
    random.seed(run.recipe.seed)
    torch.manual_seed(run.recipe.seed)
    manifest, encoder = _manifest(run), load_encoder(run.encoder, progress)
    network = new_network(manifest, run.recipe.dropout)
    if isinstance(network, EventNetwork):
        network.type_names.copy_(_name_features(run, manifest, encoder))
    if run.parent:
        inherit(network, run.parent)

    def in_training() -> LoadedModel:
        return LoadedModel(manifest, encoder, TorchHeads(network, device()))

    def after_epoch(epoch: int, loss: float) -> None:
        watched = run.held_out[:_WATCHED]
        scores = score_examples(Predictor([in_training()]), watched) if watched else {}
        on_epoch({"epoch": epoch, "loss": round(loss, 4), **scores})

    fit(
        network,
        manifest,
        lessons_from(run.task, [*run.examples, *run.rehearsal], encoder.tokenizer),
        recipe=run.recipe,
        cache=FeatureCache(cache_folder, run.encoder, encoder),
        progress=progress,
        after_epoch=after_epoch,
    )
    model = save_network(network, _calibrated(in_training(), run.held_out), destination)
    texts = trained_texts(run.parent) | {text_hash(example.text) for example in run.examples}
    np.save(model.trained_texts, np.array(sorted(texts), dtype=np.int64))
    return model
