"""From a run to a saved, calibrated model: pre-training, each member in turn, a second round."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from core.folding import text_hash
from core.labels import Example, Labelling, Task
from core.messages import Message
from core.models.batch import LoadedMember
from core.models.manifest import EncoderSpec, Manifest, Member, ModelFolder
from core.models.networks.events import EventNetwork
from core.models.networks.serving import TorchEncoder, TorchHeads
from core.models.networks.weights import inherit, new_network, save_network
from core.models.predictor import LoadedModel, load_model
from core.models.runtime import Encoder, device
from core.progress import Progress, silent
from core.storage import written_whole
from trainer.features import FeatureCache
from trainer.learners import HeadLearner
from trainer.lessons import lessons_from
from trainer.loop import fit
from trainer.runs import Run, Seat, trained_texts
from trainer.scoring import calibrated, completed, score_examples

_WATCHED = 100  # held-out passages scored after each epoch, for the curve


@dataclass(frozen=True)
class Training:
    """Whatever is finished stays in `folder`, so training again in it goes on where it stopped."""

    run: Run
    folder: Path
    feature_cache: Path
    progress: Progress = silent
    on_epoch: Callable[[dict[str, float]], None] = print

    @property
    def _model(self) -> ModelFolder:
        return ModelFolder(self.folder / "model")

    def train(self) -> ModelFolder:
        run, manifest = self.run, self.run.manifest
        self._model.path.mkdir(parents=True, exist_ok=True)
        encoders = [self._pretrained(spec) for spec in run.encoders]
        first, second = (
            run.first_round(encoders),
            run.seats(run.recipe.second_round * bool(encoders), encoders),
        )
        total = len(first) + len(second)
        members = [self._member(i, total, seat, run.examples) for i, seat in enumerate(first)]
        examples = list(run.examples)
        if second:
            unlabelled = [Example(t, Labelling(), run.recipe.pseudo_weight) for t in run.unlabelled]
            teacher = self._served(replace(manifest, members=tuple(members)))
            examples += completed(teacher, unlabelled, self.progress, manifest.kinds)
            members += [
                self._member(i, total, seat, examples) for i, seat in enumerate(second, len(first))
            ]

        if run.founder and run.untouched:
            members += self._kept(run.founder, len(members))
        manifest = replace(manifest, members=tuple(members))
        for encoder in {member.encoder for member in members if member.encoder.tuned}:
            if not (own := self._model.path / encoder.folder_name).exists():
                with written_whole(own) as draft:
                    shutil.copytree(encoder.name, draft)
        texts = trained_texts(run.parent) | {text_hash(example.text) for example in examples}
        np.save(self._model.trained_texts, np.array(sorted(texts), dtype=np.int64))
        if run.held_out:
            manifest = calibrated(self._served(manifest), run.held_out)
        return self._model.describe(manifest)

    def _kept(self, founder: ModelFolder, start: int) -> list[Member]:
        """The founder's members as they are, to answer for the types that nobody has touched."""
        for index, member in enumerate(founder.manifest.members):
            network = new_network(self.run.manifest, member)
            inherit(network, founder.heads(index))
            save_network(network, self._model.heads(start + index))
        return [replace(one, keeps=tuple(self.run.untouched)) for one in founder.manifest.members]

    def _served(self, manifest: Manifest) -> LoadedModel:
        return load_model(self._model.describe(manifest), self.progress)

    def _once(self, name: str, make: Callable[[Path], EncoderSpec]) -> EncoderSpec:
        """Run a stage, unless it has finished before. `make` gets the path for its checkpoint."""
        receipt, checkpoint = self.folder / f"{name}.json", self.folder / f"{name}.checkpoint"
        if not receipt.exists():
            spec = make(checkpoint)
            with written_whole(receipt) as draft:
                draft.write_text(json.dumps(asdict(spec)))
        checkpoint.unlink(missing_ok=True)
        return EncoderSpec(**json.loads(receipt.read_text()))

    def _pretrained(self, spec: EncoderSpec) -> EncoderSpec:
        epochs = self.run.recipe.pretraining_epochs

        def make(checkpoint: Path) -> EncoderSpec:
            from core.models.networks.encoder import load_exactly, save_tuned
            from trainer.pretraining import MaskedLanguageLearner

            texts = [*(example.text for example in self.run.examples), *self.run.unlabelled]
            learner = MaskedLanguageLearner(load_exactly(spec, self.progress))
            stage = Message("Pre-training on the workspace's text")
            fit(
                learner,
                lessons_from(Task.EVENTS, (Example(text, Labelling()) for text in texts)),
                replace(self.run.recipe, epochs=epochs, fewest_steps=0, layer_rates=True),
                checkpoint=checkpoint,
                after_step=lambda done, steps: self.progress(stage, done, steps),
                after_epoch=lambda epoch, loss: None,
            )
            return save_tuned(learner.encoder, self.folder)

        return self._once(f"pretrained-{spec.digest[:12]}", make) if epochs else spec

    def _member(self, index: int, total: int, seat: Seat, examples: Sequence[Example]) -> Member:
        def make(checkpoint: Path) -> EncoderSpec:
            return self._train_member(index, total, seat, examples, checkpoint)

        return Member(self._once(f"member-{index}", make), seat.design)

    def _train_member(
        self, index: int, total: int, seat: Seat, examples: Sequence[Example], checkpoint: Path
    ) -> EncoderSpec:
        run = self.run
        recipe, manifest = replace(run.recipe, seed=run.recipe.seed + index), run.manifest
        kept = [one for one in examples if text_hash(one.text) // 7 % recipe.members != seat.fold]
        lessons = lessons_from(
            run.task, _one_numeral_each(kept) if seat.design.input_per_numeral else kept or examples
        )
        watched = run.held_out[:: len(run.held_out) // _WATCHED + 1]
        torch.manual_seed(recipe.seed)
        network = new_network(manifest, Member(seat.encoder, seat.design), recipe.dropout)
        serving: Encoder
        if recipe.fine_tune:
            from core.models.networks.encoder import load_exactly, save_tuned  # slow to import

            tuned = load_exactly(seat.encoder, self.progress)
            serving = TorchEncoder(tuned, device())
        else:
            serving = frozen = FeatureCache(self.feature_cache, seat.encoder, self.progress)
            frozen.fill(window.folded for window, _ in lessons + lessons_from(run.task, watched))
        if isinstance(network, EventNetwork):
            names = serving.encode(list(manifest.names.values()))  # equation 7
            network.type_names.copy_(torch.tensor(np.array([one[1:-1].mean(0) for one in names])))
        if seat.heads:
            inherit(network, seat.heads)
        learner = HeadLearner(
            network,
            tuned if recipe.fine_tune else frozen,
            manifest,
            seat.design,
            recipe.trigger_weight,
        )

        def after_epoch(epoch: int, loss: float) -> None:
            point = {"member": index + 1, "epoch": epoch, "loss": round(loss, 4)}
            if watched and seat.design.part == "whole":
                learner.eval()
                member = LoadedMember(seat.design, serving, TorchHeads(network, device()))
                point |= score_examples(LoadedModel(manifest, [member]), watched)
            self.on_epoch(point)

        fit(
            learner,
            lessons,
            recipe,
            checkpoint=checkpoint,
            after_step=lambda done, steps: self.progress(
                Message("Training"), index + done / steps, total
            ),
            after_epoch=after_epoch,
        )
        save_network(network, self._model.heads(index))
        return save_tuned(tuned, self._model.path) if recipe.fine_tune else seat.encoder


def _one_numeral_each(examples: Sequence[Example]) -> list[Example]:
    """So that a batch's size counts numerals, as the paper's does."""
    return [
        replace(example, labelling=replace(example.labelling, labels=(label,)))
        for example in examples
        for label in example.labelling.labels
    ]
