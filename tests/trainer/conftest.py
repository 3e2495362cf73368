import itertools

import pytest

from core.labels import Task
from core.progress import silent
from db.models import list_versions
from trainer.retraining import retrain


@pytest.fixture
def retrained(workspace, tmp_path):
    """Run the train job in this process, and return the version that it made."""
    numbers = itertools.count()

    def run(task=Task.EVENTS, **options):
        folder = tmp_path / f"job-{next(numbers)}"
        retrain(workspace, task, folder=folder, progress=silent, on_epoch=print, **options)
        return list_versions(workspace)[0]

    return run
