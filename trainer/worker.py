"""Take jobs from the table and run them, one trainer to a workspace."""

import itertools
import logging
import os
import shutil
import sys
import time
from pathlib import Path
from typing import NoReturn

from core.labels import Task
from core.messages import FinSieveError, Message, OutageError
from core.models.runtime import graphics_card
from db import jobs
from db.auto_retrain import retrain_if_due
from db.jobs import Job, Kind, State
from db.trainers import announce_trainer
from db.workspace import Workspace
from trainer.suggesting import Suggester

_POLL_SECONDS = 0.05
_REPORT_SECONDS = 0.3
_log = logging.getLogger("trainer")


class CancelledError(BaseException):
    """Not an `Exception`, so that no library on the way up takes it for a fault of its own."""


class Worker:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.suggester = Suggester(workspace)
        self._checkpoints = workspace.cache / "training"

    def run_next(self, kind: Kind) -> bool:
        job = jobs.claim_next(self.workspace, kind)
        if job is None:
            return False
        try:
            state, message = State.DONE, self._run(job)
        except CancelledError:
            state, message = State.CANCELLED, Message("Cancelled.")
        except OutageError:
            raise  # the job stays open, for the next trainer
        except FinSieveError as error:
            state, message = State.FAILED, error.message
        except Exception as error:
            _log.exception("job %d", job.id)
            state = State.FAILED
            message = Message(
                "The job failed: {reason}. The details are in {log}.",
                reason=f"{type(error).__name__}: {error}".splitlines()[0],
                log=str(self.workspace.logs / "trainer.log"),
            )
        _log.info("job %d (%s) %s: %s", job.id, job.kind, state, message)
        if kind is Kind.TRAIN:
            jobs.request_suggestions(self.workspace)  # those that gave way to it
        jobs.finish(self.workspace, job.id, state, message)
        return True

    def _run(self, job: Job) -> Message:
        folder = self._checkpoints / job.key
        # Checkpoints stay on their machine, so a job from another begins its curve again.
        reporter = _Reporter(self, job, job.curve if folder.exists() else [])
        if job.kind == Kind.SUGGEST:
            return self.suggester.run(reporter, **job.options)
        from trainer.retraining import retrain  # imports torch, which suggesting does not need

        options = dict(job.options)
        task = Task(options.pop("task"))
        try:
            return retrain(
                self.workspace,
                task,
                folder=folder,
                progress=reporter,
                on_epoch=reporter.plot,
                **options,
            )
        finally:  # a kill or an outage leaves the folder for the next trainer
            if not isinstance(sys.exception(), OutageError):
                shutil.rmtree(folder, ignore_errors=True)

    def recover(self) -> None:
        jobs.recover_interrupted(self.workspace)
        wanted = {job.key for job in jobs.open_jobs(self.workspace)}
        for folder in self._checkpoints.glob("*"):
            if folder.name not in wanted:
                shutil.rmtree(folder, ignore_errors=True)


class _Reporter:
    """A job's `Progress`: it records the time left, and is where the job can be cancelled."""

    def __init__(self, worker: Worker, job: Job, curve: list[dict[str, float]]) -> None:
        self._worker, self._job = worker, job
        self._curve = list(curve)
        self._stage = ""
        self._began = self._done_then = self._reported = 0.0

    def __call__(self, stage: Message, done: float, total: float) -> None:
        now, workspace = time.monotonic(), self._worker.workspace
        if stage.template != self._stage or done < self._done_then:
            self._stage, self._began, self._done_then = stage.template, now, done
        elif now - self._reported < _REPORT_SECONDS:
            return
        if jobs.get_job(workspace, self._job.id).cancel_requested:
            raise CancelledError
        workspace.database.refresh_statistics()
        gained = done - self._done_then
        jobs.update_job(
            workspace,
            self._job.id,
            message=stage,
            fraction=min(done / total, 1) if total else None,
            seconds_left=(total - done) * (now - self._began) / gained if gained else None,
        )
        # New text gets its suggestions between two training steps, not after the last.
        if self._job.kind == Kind.TRAIN and self._worker.run_next(Kind.SUGGEST):
            self._began += time.monotonic() - now
        self._reported = time.monotonic()

    def plot(self, point: dict[str, float]) -> None:
        self._curve.append(point)
        jobs.update_job(self._worker.workspace, self._job.id, curve=self._curve)


def _give_up(reason: object) -> NoReturn:
    """At once, as if killed: another trainer may have the jobs by now."""
    _log.warning("stopping: %s", reason)
    os._exit(1)


def work(folder: Path) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    _log.setLevel(logging.INFO)
    try:
        workspace = Workspace(folder)
        with workspace.database.sole_trainer(lambda: _give_up("the database has gone away")):
            announce_trainer(workspace, graphics_card())
            worker = Worker(workspace)
            worker.recover()
            for turn in itertools.count():
                if not (worker.run_next(Kind.SUGGEST) or worker.run_next(Kind.TRAIN)):
                    time.sleep(_POLL_SECONDS)
                if turn % 40 == 0:
                    retrain_if_due(workspace)
    except (FinSieveError, OutageError) as error:
        _give_up(error)
