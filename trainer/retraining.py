"""The train job: learn from the workspace's labels, judge the result, and perhaps activate it."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from core.labels import Example, Task
from core.messages import Message
from core.models.manifest import ModelFolder
from core.models.predictor import Predictor
from core.progress import Progress
from core.storage import written_whole
from db.event_types import load_schema
from db.models import activate_in, active_versions, register
from db.training_data import labelled_passages
from db.workspace import Workspace
from trainer import gate
from trainer.recipes import DEFAULT_ENCODER, quick
from trainer.training import Run, predict_examples, train_model, trained_texts


def _with_parents_labels(
    examples: Sequence[Example], parent: ModelFolder, progress: Progress
) -> list[Example]:
    """Where nobody has checked a type, the parent's own answer keeps it from being forgotten."""
    known = frozenset(parent.manifest.types)
    partial = [example for example in examples if not known <= example.labelling.covers]
    predictions = predict_examples(Predictor.load([parent], progress), partial)
    completed = []
    for example, labels in zip(partial, predictions, strict=True):
        labelling = example.labelling.completed_by(labels)
        completed.append(
            replace(example, labelling=replace(labelling, covers=labelling.covers | known))
        )
    return [*completed, *(example for example in examples if known <= example.labelling.covers)]


def retrain(
    workspace: Workspace,
    task: Task,
    *,
    progress: Progress,
    on_epoch: Callable[[dict[str, float]], None],
    recipe: str = "quick",
    encoders: Sequence[str] = (),
    from_scratch: bool = False,
    activate: bool = False,
) -> Message:
    """With `activate`, the new model becomes active whatever the gate says."""
    progress(Message("Gathering the labels"), 0, 0)
    active = active_versions(workspace)[task]
    parent = None if from_scratch or encoders else active.model
    settings = quick(task, warm=parent is not None)
    examples, held_out = gate.split(labelled_passages(workspace, task), trained_texts(active.model))
    if parent:
        encoder = parent.manifest.encoder
        examples = _with_parents_labels(examples, parent, progress)
    else:
        from core.models.networks.encoder import load_pretrained  # transformers is slow to import

        name = encoders[0] if encoders else DEFAULT_ENCODER
        encoder = load_pretrained(name, layers=settings.layers, progress=progress).spec
    run = Run(
        task=task,
        recipe=settings,
        schema=load_schema(workspace),
        encoder=encoder,
        examples=examples,
        held_out=held_out,
        parent=parent,
    )
    folder = f"{task}-{uuid.uuid4().hex[:12]}"
    with written_whole(workspace.models / folder) as draft:
        candidate = train_model(
            run,
            draft,
            cache_folder=workspace.cache / "features",
            progress=progress,
            on_epoch=on_epoch,
        )
        progress(Message("Comparing with the active model"), 0, 0)
        verdict = gate.judge(active.model, candidate, held_out, progress)
    report = {"compared_with": active.id, "trained_on": len(examples), **asdict(verdict)}
    with workspace.writing() as connection:
        version_id = register(connection, task, recipe, folder, report)
        if activate or verdict.outcome == "no worse":
            activate_in(connection, version_id)
            return Message("Model {id} is now active.", id=version_id)
    if verdict.outcome == "worse":
        return Message(
            "Model {id} scored worse on {count} held-out passages, so model {active} stays active.",
            id=version_id,
            count=verdict.held_out,
            active=active.id,
        )
    return Message(
        "Model {id} is trained, but {count} held-out passages are too few to judge it."
        " Review more and retrain, or activate it yourself.",
        id=version_id,
        count=verdict.held_out,
    )
