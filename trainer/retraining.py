"""The train job: learn from the workspace's labels, judge the result, and perhaps activate it."""

import json
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from core.labels import Task
from core.messages import Message
from core.models.predictor import load_model
from core.models.runtime import graphics_card
from core.models.syntax import load_analyser
from core.progress import Progress
from core.storage import written_whole
from db.event_types import load_schema
from db.models import (
    FEATURES,
    LOG,
    SNAPSHOT,
    activate_in,
    active_versions,
    founder,
    get_version,
    list_versions,
    register,
)
from db.workspace import Workspace
from trainer.cluster import check_cluster
from trainer.estimates import work_of
from trainer.gate import Outcome, judge
from trainer.plans import Plan, make_plan
from trainer.recipes import default_recipe, recipe_named, with_settings
from trainer.runs import Run
from trainer.scoring import predict_examples
from trainer.training import Training

_OUTCOMES = {
    Outcome.NO_WORSE: Message(
        "Model {id} is no worse than model {active}. It waits for a lead to activate it."
    ),
    Outcome.WORSE: Message(
        "Model {id} scored worse on {count} held-out passages, so model {active} stays active."
    ),
    Outcome.UNDECIDED: Message(
        "Model {id} differs from model {active} on suggestions that you accepted, and was not shown"
        " to be worse on labels that people wrote. Compare them and choose."
    ),
    Outcome.SUPERSEDED: Message(
        "Model {id} is no worse than model {active}, but you have activated another since."
    ),
    Outcome.TOO_FEW: Message(
        "Model {id} is trained, but {count} held-out passages are too few to judge it."
        " Review more and retrain, or activate it yourself."
    ),
}


def _told(version_id: int, report: Mapping[str, Any]) -> Message:
    if report["activated"]:
        return Message("Model {id} is now active.", id=version_id)
    values = {"id": version_id, "count": report["held_out"], "active": report["compared_with"]}
    return Message(_OUTCOMES[report["outcome"]].template, **values)


def retrain(
    workspace: Workspace,
    task: Task,
    *,
    folder: Path,
    progress: Progress,
    on_epoch: Callable[[dict[str, float]], None],
    recipe: str | None = None,
    settings: Mapping[str, str] | None = None,
    encoders: Sequence[str] = (),
    from_scratch: bool = False,
    activate: bool = False,
    propose: bool = False,
    ray: str | None = None,
) -> Message:
    """Called again with the same `folder`, it goes on from where it was stopped.

    With `activate`, the new model becomes active whatever the gate says; with `propose`, never.
    """
    began, resumed = time.monotonic(), folder.exists()
    destination = workspace.models / f"{task}-{folder.name}"
    for version in list_versions(workspace):
        if version.model.path == destination:
            return _told(version.id, version.report)
    if ray is not None:
        check_cluster(ray)
    folder.mkdir(parents=True, exist_ok=True)

    def log(line: object) -> None:
        with (folder / LOG).open("a", encoding="utf-8") as file:
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S}", line, file=file)

    def after_epoch(point: dict[str, float]) -> None:
        log(json.dumps(point))
        on_epoch(point)

    progress(Message("Gathering the labels"), 0, 0)
    name = recipe or default_recipe(on_gpu=bool(graphics_card()))
    warm = not (from_scratch or encoders or name == "paper")
    chosen = with_settings(recipe_named(name, task, warm=warm), settings or {}, warm=warm)
    load_analyser(chosen.syntax)
    schema, saved = load_schema(workspace), folder / "plan.json"
    if not saved.exists():
        make_plan(
            workspace,
            active_versions(workspace)[task],
            chosen,
            kinds=frozenset(schema.type_named(one).key for one in chosen.only_types),
            encoders=None if warm else list(encoders),
            progress=progress,
        ).save(saved)
    plan = Plan.load(saved)
    active, judges = get_version(workspace, plan.active), [one.example for one in plan.held_out]
    place = f"Ray at {ray}" if ray else graphics_card() or "the CPU"
    log(f"{'resumed' if resumed else 'started'} on {place}: {plan.counts}")
    run = Run(
        task=task,
        recipe=chosen,
        schema=schema,
        examples=plan.examples,
        held_out=judges,
        unlabelled=plan.unlabelled,
        encoders=plan.encoders,
        parent=active.model if warm else None,
        founder=founder(workspace, active).model,
        untouched=plan.untouched,
    )
    training = Training(run, folder, workspace.cache / FEATURES, progress, after_epoch, ray)
    candidate, new = training.train_and_answer()

    def comparing(_: Message, done: float, total: float) -> None:
        progress(Message("Comparing with the active model"), done, total)

    old = predict_examples(load_model(active.model, progress), judges, comparing)
    report = judge(task, plan.held_out, old, new) | {
        "compared_with": active.id,
        "parent": active.id if warm else None,
        "settings": asdict(chosen),
        "data": plan.counts,
        "device": graphics_card(),
        "work": work_of(chosen, sum(len(example.text) for example in plan.examples)),
        "seconds": None if resumed or ray else round(time.monotonic() - began, 1),
    }
    log(f"{report['outcome']}: {report.get('old')} before, {report.get('new')} after")
    shutil.copyfile(folder / LOG, candidate.path / LOG)
    (candidate.path / SNAPSHOT).write_text(json.dumps(plan.snapshot))
    shutil.rmtree(destination, ignore_errors=True)
    with written_whole(destination) as draft:
        shutil.copytree(candidate.path, draft)
    progress(Message("Saving the model"), 0, 0)
    # If the user chose another model meanwhile, the comparison says nothing about that one.
    unchanged = active_versions(workspace)[task].id == active.id
    if report["outcome"] is Outcome.NO_WORSE and not unchanged:
        report["outcome"] = Outcome.SUPERSEDED
    report["activated"] = activate or (report["outcome"] is Outcome.NO_WORSE and not propose)
    with workspace.writing() as connection:
        version_id = register(connection, task, name, destination.name, report)
        if report["activated"]:
            activate_in(connection, version_id)
    return _told(version_id, report)
