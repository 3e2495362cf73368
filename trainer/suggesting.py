"""The suggest job: bring every passage's suggestions up to the active models."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import tee

from core.labels import Prediction, Task
from core.messages import Message
from core.models.predictor import Predictor, Query
from core.progress import Progress
from db.jobs import Kind, open_jobs, request_suggestions
from db.models import ModelVersion, active_versions
from db.regrouping import catch_up_records
from db.stated_events import with_stated_events
from db.suggestions import (
    Pending,
    Suggested,
    newest_passage,
    pending_passages,
    stale_passages,
    store_suggestions,
)
from db.workspace import Workspace
from trainer.cluster import check_cluster
from trainer.cluster_predicting import predict_on

_FIRST_CHUNK = 32  # small, so that there is soon something to review
_LARGEST_CHUNK = 512


def _ids(versions: Mapping[Task, ModelVersion]) -> dict[Task, int]:
    return {task: version.id for task, version in versions.items()}


def _queries(pending: Sequence[Pending]) -> list[Query]:
    return [Query(one.text, one.numerals) for one in pending]


class Suggester:
    """Keeps the active models loaded from one job to the next."""

    def __init__(self, workspace: Workspace, head: int = 2000) -> None:
        """Once `head` passages are done there is enough to review, and a training may go first."""
        self._workspace = workspace
        self._head = head
        self._versions: dict[Task, int] = {}
        self._predictor = Predictor([])

    def run(self, progress: Progress, ray: str | None = None) -> Message:
        outcome = self._run_here(progress) if ray is None else self._run_on(ray, progress)
        # Explore does the rest, if another job is waiting.
        total = left = catch_up_records(self._workspace, seconds=0)
        while left and len(open_jobs(self._workspace)) <= 1:
            progress(Message("Grouping records"), max(total - left, 0), total)
            left = catch_up_records(self._workspace, seconds=1)
        return outcome

    def _load_active(self, progress: Progress) -> bool:
        """Whether the active models had changed."""
        active = active_versions(self._workspace)
        if _ids(active) == self._versions:
            return False
        self._predictor = Predictor.load([version.model for version in active.values()], progress)
        self._versions = _ids(active)
        return True

    def _run_here(self, progress: Progress) -> Message:
        done, total, newest = 0, 0, -1
        chunks: Iterator[list[Pending]] = iter(())
        while True:
            others = open_jobs(self._workspace)
            if any(job.kind == Kind.SUGGEST and "ray" in job.options for job in others):
                request_suggestions(self._workspace)  # for whatever that job leaves undone
                return Message("The other suggestions will be made on the Ray cluster.")
            previous, newest = newest, newest_passage(self._workspace)
            if self._load_active(progress) or newest != previous:
                waiting = stale_passages(self._workspace, self._versions)
                chunks, total = self._chunks(waiting), done + len(waiting)
            if (pending := next(chunks, None)) is None:
                return _up_to_date(done)
            if done >= self._head and any(job.kind == Kind.TRAIN for job in others):
                return Message("The other suggestions will follow the training.")
            progress(Message("Suggesting"), done, total)
            self._store(self._versions, pending, self._predictor.predict(_queries(pending)))
            done += len(pending)

    def _run_on(self, address: str, progress: Progress) -> Message:
        """Text that arrives meanwhile waits for the next pass, since a pass is slow to start."""
        check_cluster(address)
        done = total = 0

        def report() -> None:
            progress(Message("Suggesting"), done, total)

        while True:
            active = active_versions(self._workspace)
            if not (waiting := stale_passages(self._workspace, _ids(active))):
                return _up_to_date(done)
            total = done + len(waiting)
            asked, answered = tee(self._chunks(waiting))
            models = [version.model for version in active.values()]
            with closing(predict_on(address, models, map(_queries, asked), report)) as answers:
                for predictions, pending in zip(answers, answered, strict=True):
                    if _ids(active_versions(self._workspace)) != _ids(active):
                        break
                    self._store(_ids(active), pending, predictions)
                    done += len(pending)

    def _chunks(self, ids: Sequence[int]) -> Iterator[list[Pending]]:
        start, size = 0, _FIRST_CHUNK
        while start < len(ids):
            yield pending_passages(self._workspace, ids[start : start + size])
            start, size = start + size, min(2 * size, _LARGEST_CHUNK)

    def _store(
        self,
        versions: Mapping[Task, int],
        pending: Sequence[Pending],
        predictions: Sequence[Mapping[Task, Prediction]],
    ) -> None:
        for task, version_id in versions.items():
            labels = {
                passage.id: Suggested(
                    [label.shifted(passage.start) for label in prediction[task].labels],
                    doubt=1 - prediction[task].certainty,
                )
                for passage, prediction in zip(pending, predictions, strict=True)
            }
            if task is Task.EVENTS:
                labels = with_stated_events(self._workspace, labels)
            store_suggestions(self._workspace, task, version_id, labels)


def _up_to_date(count: int) -> Message:
    return Message("Suggestions are up to date ({count} passages read).", count=count)
