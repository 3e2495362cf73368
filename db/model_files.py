"""Move model folders out of a workspace and into one, and prune the old ones."""

import shutil
import uuid
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from core.messages import FinSieveError
from core.models.manifest import ModelFolder
from core.storage import write_faults_named, written_whole
from db.acting import require_lead
from db.event_types import extend_schema_in
from db.jobs import Kind, open_jobs
from db.models import FEATURES, LOG, SNAPSHOT, STARTER, get_version, list_versions, register
from db.workspace import Workspace


def _copy(model: ModelFolder, destination: Path) -> None:
    """The log and the snapshot speak of one workspace's data, and stay there."""
    with write_faults_named(destination), written_whole(destination) as draft:
        shutil.copytree(model.path, draft, ignore=shutil.ignore_patterns(LOG, SNAPSHOT))


def export_model(workspace: Workspace, version_id: int, destination: Path) -> None:
    require_lead()
    if destination.exists():
        raise FinSieveError("{path} exists already. Name a new folder.", path=str(destination))
    _copy(get_version(workspace, version_id).model, destination)


def import_model(workspace: Workspace, folder: Path) -> int:
    """Add a model, without activating it, and add its new types and roles to the schema."""
    require_lead()
    model = ModelFolder(folder.resolve())
    manifest = model.manifest
    try:
        np.load(model.trained_texts, allow_pickle=False)
        for index in range(max(len(manifest.members), 1)):
            safe_open(model.heads(index), "numpy")
    except (OSError, ValueError, EOFError, SafetensorError) as error:
        raise FinSieveError("{path} does not hold a FinSieve model.", path=str(folder)) from error
    name = f"{manifest.task}-{uuid.uuid4().hex[:12]}"
    _copy(model, workspace.models / name)
    with workspace.writing() as connection:
        extend_schema_in(connection, manifest.types)
        return register(connection, manifest.task, "imported", name, {})


def prune(workspace: Workspace, keep: int) -> list[int]:
    """Delete the cached features, and the files of each task's versions but the newest `keep`.

    Active versions and starters stay, and so does every version's row, which decisions refer to.
    """
    require_lead()
    if any(job.kind == Kind.TRAIN for job in open_jobs(workspace)):
        raise FinSieveError("A training is under way. Prune when it has finished.")
    spare = [one for one in list_versions(workspace) if one.recipe != STARTER and not one.pruned]
    pruned = []
    for version in spare:
        newer = sum(other.task is version.task and other.id > version.id for other in spare)
        if newer >= keep and not version.active:
            version.model.description.unlink()
            shutil.rmtree(version.model.path)
            pruned.append(version.id)
    shutil.rmtree(workspace.cache / FEATURES, ignore_errors=True)
    return pruned
