import itertools
import shutil
from dataclasses import replace

import pytest
import torch

from core.labels import Task
from core.models.networks.adapters import save_adapters
from core.models.networks.encoder import named_by_digest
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
def tuned_encoder(workspace, tmp_path_factory):
    """Like a starter, the event model holds adapters for an encoder that every machine has."""
    model = active_versions(workspace)[Task.EVENTS].model
    (member,) = model.manifest.members
    hub = shutil.copytree(member.encoder.name, tmp_path_factory.mktemp("hub") / "encoder")
    base, layer = replace(member.encoder, name=str(hub)), "encoder.layer.1.attention.self.query"
    factors = {f"{layer}.up": torch.full((32, 1), 0.01), f"{layer}.down": torch.ones(1, 32)}
    save_adapters(factors, base, model.path / "draft")
    member = replace(member, encoder=named_by_digest(model.path / "draft", like=base))
    model.describe(replace(model.manifest, members=(member,)))
