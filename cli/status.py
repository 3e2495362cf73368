"""`finsieve status` and `finsieve settings`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from cli.options import JsonOption, WorkspaceOption, opened


def status(as_json: JsonOption = False, workspace: WorkspaceOption = None) -> None:
    """Show what the workspace holds, its active models, its trainer and its open jobs."""
    from db.jobs import open_jobs
    from db.models import active_versions
    from db.summary import summarise
    from db.trainers import running_trainer

    store = opened()
    summary, active, jobs = summarise(store), active_versions(store), open_jobs(store)
    trainer = running_trainer(store)
    if as_json:
        report = {"workspace": str(store.folder), **asdict(summary)}
        for task, version in active.items():
            report["tasks"][task]["model"] = {"id": version.id, "recipe": version.recipe}
        report["jobs"] = [
            {
                name: getattr(job, name)
                for name in ("id", "kind", "state", "fraction", "seconds_left")
            }
            for job in jobs
        ]
        report["database"], report["models"] = store.database.name, str(store.models)
        report["trainer"] = trainer._asdict() if trainer else None
        print(json.dumps(report, ensure_ascii=False))
        return
    print(f"Workspace: {', '.join(store.places)}")
    print(f"{summary.documents} documents, {summary.passages} passages")
    for task, counts in summary.tasks.items():
        print(
            f"{task}: {counts.suggested} passages read by a model, {counts.reviewed} reviewed;"
            f" model {active[task].id} ({active[task].recipe}) is active"
        )
    print(f"The trainer runs on {trainer.device}." if trainer else "No trainer is running.")
    for job in jobs:
        print(f"job {job.id}: {job.kind}, {job.state}. {job.message or ''}".rstrip())


def settings(
    currency: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="What a bare 元 is, such as TWD; `none` to unset."),
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show the workspace's settings, or change them."""
    from db.settings import load_settings, set_currency

    store = opened()
    if currency is not None:
        set_currency(store, None if currency.lower() == "none" else currency)
    print(json.dumps(asdict(load_settings(store))))
