import itertools
from dataclasses import replace

import pytest

from core.labels import Task
from core.models.networks.encoder import load_exactly, save_tuned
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
    """The active event model holds an encoder of its own, as after fine-tuning."""
    model = active_versions(workspace)[Task.EVENTS].model
    (member,) = model.manifest.members
    member = replace(member, encoder=save_tuned(load_exactly(member.encoder, silent), model.path))
    model.describe(replace(model.manifest, members=(member,)))
