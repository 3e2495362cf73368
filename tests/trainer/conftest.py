import itertools
import shutil
from dataclasses import replace

import pytest

from core.labels import Task
from core.progress import silent
from db.models import active_versions, list_versions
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


@pytest.fixture
def tuned_encoder(workspace):
    """The event model keeps its encoder in its own folder, as a starter does."""
    model = active_versions(workspace)[Task.EVENTS].model
    (member,) = model.manifest.members
    shutil.copytree(member.encoder.name, model.path / member.encoder.folder_name)
    member = replace(member, encoder=replace(member.encoder, tuned=True))
    model.describe(replace(model.manifest, members=(member,)))
