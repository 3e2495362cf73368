"""From a run to a saved, calibrated model: pre-training, the members, a second round."""

import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from core.folding import text_hash
from core.labels import Example, Label, Labelling, Task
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
from trainer.cluster_training import train_on
from trainer.features import FeatureCache
from trainer.learners import HeadLearner
from trainer.lessons import lessons_from
from trainer.loop import fit
from trainer.runs import Run, Seat, trained_texts
from trainer.scoring import calibrated, completed, raw_answers, score_examples

_WATCHED = 100  # held-out passages scored after each epoch, for the curve


@dataclass(frozen=True)
class Training:
    """Whatever is finished stays in `folder`, so training again in it goes on where it stopped."""

    run: Run
    folder: Path
    feature_cache: Path
    progress: Progress = silent
    on_epoch: Callable[[dict[str, float]], None] = print
    ray: str | None = None  # the cluster on which the members train side by side; else in turn

    @property
    def model(self) -> ModelFolder:
        return ModelFolder(self.folder / "model")

    def train(self) -> ModelFolder:
        return self.train_and_answer()[0]

    def train_and_answer(self) -> tuple[ModelFolder, list[list[Label]]]:
        """The model, and its answers for the held-out passages, by which it was calibrated."""
        run, manifest = self.run, self.run.manifest
        self.model.path.mkdir(parents=True, exist_ok=True)
        encoders = [self._pretrained(spec) for spec in run.encoders]
        first, second = (
            run.first_round(encoders),
            run.seats(run.recipe.second_round * bool(encoders), encoders),
        )
        total = len(first) + len(second)
        members = self._members(dict(enumerate(first)), total, run.examples)
        examples = list(run.examples)
        if second:
            unlabelled = [Example(t, Labelling(), run.recipe.pseudo_weight) for t in run.unlabelled]
            teacher = self._served(replace(manifest, members=tuple(members)))
            examples += completed(teacher, unlabelled, self.progress, manifest.kinds)
            members += self._members(dict(enumerate(second, len(first))), total, examples)

        if run.founder and run.untouched:
            members += self._kept(run.founder, len(members))
        manifest = replace(manifest, members=tuple(members))
        for encoder in {member.encoder for member in members if member.encoder.tuned}:
            if not (own := self.model.path / encoder.folder_name).exists():
                with written_whole(own) as draft:
                    shutil.copytree(encoder.name, draft)
        texts = trained_texts(run.parent) | {text_hash(example.text) for example in examples}
        np.save(self.model.trained_texts, np.array(sorted(texts), dtype=np.int64))
        if not run.held_out:
            return self.model.describe(manifest), []
        served = self._served(manifest)
        answers = raw_answers(served, run.held_out, self.progress)
        return self.model.describe(calibrated(served, run.held_out, answers)), answers

    def _kept(self, founder: ModelFolder, start: int) -> list[Member]:
        """The founder's members as they are, to answer for the types that nobody has touched."""
        for index, member in enumerate(founder.manifest.members):
            network = new_network(self.run.manifest, member)
            inherit(network, founder.heads(index))
            save_network(network, self.model.heads(start + index))
        return [replace(one, keeps=tuple(self.run.untouched)) for one in founder.manifest.members]

    def _served(self, manifest: Manifest) -> LoadedModel:
        return load_model(self.model.describe(manifest), self.progress)

    def _receipt(self, stage: str) -> Path:
        return self.folder / f"{stage}.json"

    def _finish(self, stage: str, spec: EncoderSpec) -> None:
        with written_whole(self._receipt(stage)) as draft:
            draft.write_text(json.dumps(asdict(spec)))

    def _once(self, name: str, make: Callable[[Path], EncoderSpec]) -> EncoderSpec:
        """Run a stage, unless it has finished before. `make` gets the path for its checkpoint."""
        receipt, checkpoint = self._receipt(name), self.folder / f"{name}.checkpoint"
        if not receipt.exists():
            self._finish(name, make(checkpoint))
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

    def _members(
        self, seats: Mapping[int, Seat], total: int, examples: Sequence[Example]
    ) -> list[Member]:
        left = {i: seat for i, seat in seats.items() if not self._receipt(f"member-{i}").exists()}
        if self.ray is not None and left:
            before = max(seats) + 1 - len(left)
            train_on(
                self.ray,
                self.run,
                left,
                examples,
                self.model,
                advanced=lambda done: self.progress(Message("Training"), before + done, total),
                on_epoch=self.on_epoch,
                on_member=lambda index, spec: self._finish(f"member-{index}", spec),
            )
        return [self._member(index, total, seat, examples) for index, seat in seats.items()]

    def _member(self, index: int, total: int, seat: Seat, examples: Sequence[Example]) -> Member:
        def after_step(done: int, steps: int) -> None:
            self.progress(Message("Training"), index + done / steps, total)

        def make(checkpoint: Path) -> EncoderSpec:
            return self.train_member(index, seat, examples, checkpoint, after_step)

        return Member(self._once(f"member-{index}", make), seat.design)

    def train_member(
        self,
        index: int,
        seat: Seat,
        examples: Sequence[Example],
        checkpoint: Path,
        after_step: Callable[[int, int], None],
    ) -> EncoderSpec:
        """Save one member's heads in the model's folder, and its encoder if that is fine-tuned."""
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
            after_step=after_step,
            after_epoch=after_epoch,
        )
        save_network(network, self.model.heads(index))
        return save_tuned(tuned, self.model.path) if recipe.fine_tune else seat.encoder


def _one_numeral_each(examples: Sequence[Example]) -> list[Example]:
    """So that a batch's size counts numerals, as the paper's does."""
    return [
        replace(example, labelling=replace(example.labelling, labels=(label,)))
        for example in examples
        for label in example.labelling.labels
    ]
