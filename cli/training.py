"""`finsieve suggest` and `finsieve train`: jobs for the trainer, waited for."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import NoTrainerOption, WorkspaceOption, opened
from cli.terminal import progress_shown, say
from core.labels import Task
from core.messages import Message

if TYPE_CHECKING:
    from db.workspace import Workspace

RayOption = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Run on the Ray cluster at HOST:PORT; `local` starts one here."
    ),
]


def _wait_for(workspace: "Workspace", job_id: int) -> None:
    """Wait for a job, and then for the fresh suggestions that it may have asked for."""
    from db import jobs
    from trainer.launch import trainer_running

    def follow(job_id: int) -> jobs.Job:
        try:
            with progress_shown() as progress:
                while (job := jobs.get_job(workspace, job_id)).is_open:
                    stage = job.message or Message("Waiting for the trainer")
                    progress(stage, job.fraction or 0, job.fraction is not None)
                    time.sleep(0.1)
        except KeyboardInterrupt:
            jobs.cancel(workspace, job_id)
            raise
        if job.state != jobs.State.DONE:
            say(str(job.message))
            raise typer.Exit(1)
        return job

    with trainer_running(workspace):
        print(follow(job_id).message, flush=True)
        for job in jobs.open_jobs(workspace):
            if job.kind == jobs.Kind.SUGGEST:
                follow(job.id)


def _anchored(name: str) -> str:
    """A folder by its full path, since the trainer may have been started elsewhere."""
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def suggest(
    ray: RayOption = None, no_trainer: NoTrainerOption = False, workspace: WorkspaceOption = None
) -> None:
    """Make suggestions for stored passages. No decision is changed."""
    from db.jobs import request_suggestions

    store = opened()
    _wait_for(store, request_suggestions(store, **({} if ray is None else {"ray": ray})))


def train(
    task: Task,
    recipe: Annotated[
        Literal["quick", "full", "paper"] | None,
        typer.Option(help="Default: quick on a CPU, full on a GPU."),
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change one of the recipe's settings."),
    ] = None,
    encoder: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A hub name or a folder. Implies --from-scratch."),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from the bare encoder.")
    ] = False,
    activate: Annotated[
        bool, typer.Option("--activate", help="Activate the result whatever it scores.")
    ] = False,
    ray: RayOption = None,
    no_trainer: NoTrainerOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Retrain on the workspace's labels, and activate the result if it is no worse."""
    from db.jobs import request_training

    store = opened()
    typed = (change.partition("=") for change in changes or ())
    job_id = request_training(
        store,
        task,
        recipe=recipe,
        settings={
            name: _anchored(value) if name == "syntax" else value for name, _, value in typed
        },
        encoders=list(map(_anchored, encoder or ())),
        from_scratch=from_scratch,
        activate=activate,
        ray=ray,
    )
    _wait_for(store, job_id)
