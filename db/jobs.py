"""The jobs table, through which the pages and the commands give the trainer its work."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Text, cast, insert, select, update

from core.labels import Task
from core.messages import Message
from db.acting import acting, require_lead
from db.columns import compact_json, now
from db.tables import jobs
from db.workspace import Workspace

_MOST_ATTEMPTS = 3


class Kind(StrEnum):
    SUGGEST = "suggest"
    TRAIN = "train"


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


_OPEN = (State.QUEUED, State.RUNNING)


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    options: dict[str, Any]
    state: str
    attempts: int
    cancel_requested: bool
    message: Message | None
    fraction: float | None
    seconds_left: float | None
    curve: list[dict[str, float]]
    created_at: datetime
    finished_at: datetime | None

    @property
    def key(self) -> str:
        """Unique even after a restore, which can give a job's id out again."""
        return f"{self.created_at:%Y%m%d-%H%M%S}-{self.id}"

    @property
    def is_open(self) -> bool:
        return self.state in _OPEN

    @property
    def is_a_leads(self) -> bool:
        return self.kind == Kind.TRAIN and not self.options.get("propose")


def _jobs_where(connection: Connection, *conditions: Any, limit: int | None = None) -> list[Job]:
    query = select(jobs).where(*conditions).order_by(jobs.c.id.desc()).limit(limit)
    return [Job(**row) for row in connection.execute(query).mappings()]


def get_job(workspace: Workspace, job_id: int) -> Job:
    with workspace.reading() as connection:
        return _jobs_where(connection, jobs.c.id == job_id)[0]


def open_jobs(workspace: Workspace) -> list[Job]:
    """Oldest first."""
    with workspace.reading() as connection:
        return _jobs_where(connection, jobs.c.state.in_(_OPEN))[::-1]


def recent_jobs(workspace: Workspace, kind: Kind, limit: int) -> list[Job]:
    with workspace.reading() as connection:
        return _jobs_where(connection, jobs.c.kind == kind, limit=limit)


def last_training(workspace: Workspace, task: Task) -> Job | None:
    of_task = cast(jobs.c.options, Text).startswith(compact_json({"task": task})[:-1])
    with workspace.reading() as connection:
        own = (jobs.c.kind == Kind.TRAIN, of_task)
        return next(iter(_jobs_where(connection, *own, limit=1)), None)


def enqueue_in(connection: Connection, kind: Kind, options: dict[str, Any]) -> int:
    """Add a job, unless the same one is waiting already."""
    # A running suggest job may be past what has just changed; a second click on Retrain is a slip.
    states = _OPEN if kind is Kind.TRAIN else (State.QUEUED,)
    for job in _jobs_where(connection, jobs.c.state.in_(states), jobs.c.kind == kind):
        if job.options == options and not job.cancel_requested:
            return job.id
    adding = insert(jobs).values(kind=kind, options=options, state=State.QUEUED)
    job_id: int = connection.execute(adding.returning(jobs.c.id)).scalar_one()
    return job_id


def request_suggestions(workspace: Workspace, **options: Any) -> int:
    """`options` are those of `trainer.suggesting.Suggester.run`."""
    with workspace.writing() as connection:
        return enqueue_in(connection, Kind.SUGGEST, options)


def request_training(workspace: Workspace, task: Task, **options: Any) -> int:
    """`options` are those of `trainer.retraining.retrain`."""
    if options.get("activate"):
        require_lead()
    if not acting().lead:
        options["propose"] = True
    with workspace.writing() as connection:
        return enqueue_in(connection, Kind.TRAIN, {"task": task, **options})


def cancel(workspace: Workspace, job_id: int) -> None:
    own = update(jobs).where(jobs.c.id == job_id)
    with workspace.writing() as connection:
        if any(job.is_a_leads for job in _jobs_where(connection, jobs.c.id == job_id)):
            require_lead()
        connection.execute(own.values(cancel_requested=True))
        connection.execute(
            own.where(jobs.c.state == State.QUEUED).values(
                state=State.CANCELLED, message=Message("Cancelled."), finished_at=now()
            )
        )


def update_job(workspace: Workspace, job_id: int, **values: Any) -> None:
    with workspace.writing() as connection:
        connection.execute(update(jobs).where(jobs.c.id == job_id).values(values))


def finish(workspace: Workspace, job_id: int, state: State, message: Message) -> None:
    update_job(
        workspace, job_id, state=state, message=message, seconds_left=None, finished_at=now()
    )


def claim_next(workspace: Workspace, kind: Kind) -> Job | None:
    """Mark the oldest waiting job of a kind as running. Only the trainer calls this."""
    for job in open_jobs(workspace):
        if job.kind == kind and job.state == State.QUEUED:
            claiming = (
                update(jobs)
                .where(jobs.c.id == job.id, jobs.c.state == State.QUEUED)
                .values(state=State.RUNNING, attempts=job.attempts + 1)
            )
            with workspace.writing() as connection:
                if connection.execute(claiming).rowcount:
                    return job
    return None


def recover_interrupted(workspace: Workspace) -> None:
    """A new trainer takes up what the last one left running."""
    for job in open_jobs(workspace):
        if job.state != State.RUNNING:
            continue
        if job.cancel_requested:
            finish(workspace, job.id, State.CANCELLED, Message("Cancelled."))
        elif job.attempts < _MOST_ATTEMPTS:
            update_job(workspace, job.id, state=State.QUEUED)
        else:
            fault = Message(
                "The trainer stopped {count} times during this job, perhaps for lack of memory.",
                count=job.attempts,
            )
            finish(workspace, job.id, State.FAILED, fault)
