"""The suggest job: bring every passage's suggestions up to the active models."""

from core.labels import Task
from core.messages import Message
from core.models.predictor import Predictor, Query
from core.progress import Progress
from db.jobs import Kind, open_jobs
from db.models import active_versions
from db.suggestions import (
    Suggested,
    newest_passage,
    pending_passages,
    stale_passages,
    store_suggestions,
)
from db.workspace import Workspace

_FIRST_CHUNK = 32  # small, so that there is soon something to review
_LARGEST_CHUNK = 512


class Suggester:
    """Keeps the active models loaded from one job to the next."""

    def __init__(self, workspace: Workspace, head: int = 2000) -> None:
        """Once `head` passages are done there is enough to review, and a training may go first."""
        self._workspace = workspace
        self._head = head
        self._versions: dict[Task, int] = {}
        self._predictor = Predictor([])

    def _load_active(self, progress: Progress) -> bool:
        """Whether the active models had changed."""
        active = active_versions(self._workspace)
        versions = {task: version.id for task, version in active.items()}
        if versions == self._versions:
            return False
        self._predictor = Predictor.load([version.model for version in active.values()], progress)
        self._versions = versions
        return True

    def run(self, progress: Progress) -> Message:
        done, size, newest = 0, _FIRST_CHUNK, -1
        waiting: list[int] = []
        while True:
            previous, newest = newest, newest_passage(self._workspace)
            if self._load_active(progress) or newest != previous:
                waiting, size = stale_passages(self._workspace, self._versions), _FIRST_CHUNK
            if not waiting:
                return Message("Suggestions are up to date ({count} passages read).", count=done)
            if done >= self._head and any(j.kind == Kind.TRAIN for j in open_jobs(self._workspace)):
                return Message("The other suggestions will follow the training.")
            progress(Message("Suggesting"), done, done + len(waiting))
            chunk, waiting = waiting[:size], waiting[size:]
            self._suggest(chunk)
            done, size = done + len(chunk), min(2 * size, _LARGEST_CHUNK)

    def _suggest(self, ids: list[int]) -> None:
        pending = pending_passages(self._workspace, ids)
        predictions = self._predictor.predict([Query(one.text, one.numerals) for one in pending])
        for task, version_id in self._versions.items():
            labels = {
                passage.id: Suggested(
                    [label.shifted(passage.start) for label in prediction[task].labels],
                    doubt=1 - prediction[task].certainty,
                )
                for passage, prediction in zip(pending, predictions, strict=True)
            }
            store_suggestions(self._workspace, task, version_id, labels)
