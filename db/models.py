"""The registry of model versions. Each version's files lie in the workspace and never change."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, insert, select, update

from core.labels import Task
from core.messages import FinSieveError
from core.models.manifest import ModelFolder, starter
from core.storage import written_whole
from db.acting import require_lead
from db.jobs import Kind, enqueue_in
from db.tables import model_versions
from db.workspace import Workspace

STARTER = "starter"
FEATURES = "features"  # the folder of cached encoder output, within the workspace's cache
LOG, SNAPSHOT = "training.log", "snapshot.json"  # within a trained version's folder


@dataclass(frozen=True)
class ModelVersion:
    id: int
    task: Task
    recipe: str
    model: ModelFolder
    active: bool
    report: dict[str, Any]
    created_at: datetime

    @property
    def pruned(self) -> bool:
        return not self.model.description.exists()


def list_versions(workspace: Workspace, *conditions: Any) -> list[ModelVersion]:
    """Newest first."""
    query = select(model_versions).where(*conditions).order_by(model_versions.c.id.desc())
    with workspace.reading() as connection:
        return [
            ModelVersion(
                id=row.id,
                task=Task(row.task),
                recipe=row.recipe,
                model=ModelFolder(workspace.models / row.folder),
                active=row.active,
                report=row.report,
                created_at=row.created_at,
            )
            for row in connection.execute(query)
        ]


def get_version(workspace: Workspace, version_id: int) -> ModelVersion:
    for version in list_versions(workspace, model_versions.c.id == version_id):
        if version.pruned:
            raise FinSieveError("Model {id} has been pruned.", id=version_id)
        return version
    raise FinSieveError("There is no model version {id}.", id=version_id)


def founder(workspace: Workspace, version: ModelVersion) -> ModelVersion:
    """The oldest model still stored from which this one descends: as a rule, the starter."""
    stored = {one.id: one for one in list_versions(workspace)}
    oldest = version
    while parent := stored.get(version.report.get("parent") or 0):
        version, oldest = parent, oldest if parent.pruned else parent
    return oldest


def active_versions(workspace: Workspace) -> dict[Task, ModelVersion]:
    return {one.task: one for one in list_versions(workspace, model_versions.c.active)}


def register(
    connection: Connection, task: Task, recipe: str, folder: str, report: dict[str, Any]
) -> int:
    row = {"task": task, "recipe": recipe, "folder": folder, "report": report}
    adding = insert(model_versions).values(row).returning(model_versions.c.id)
    version_id: int = connection.execute(adding).scalar_one()
    return version_id


def activate_in(connection: Connection, version_id: int) -> None:
    task = connection.scalar(select(model_versions.c.task).where(model_versions.c.id == version_id))
    connection.execute(
        update(model_versions)
        .where(model_versions.c.task == task)
        .values(active=model_versions.c.id == version_id)
    )
    enqueue_in(connection, Kind.SUGGEST, {})


def activate(workspace: Workspace, version_id: int) -> None:
    """Make a version its task's active one, and have the suggestions refreshed."""
    require_lead()
    version = get_version(workspace, version_id)
    with workspace.writing() as connection:
        activate_in(connection, version.id)


def install_starters(workspace: Workspace) -> None:
    """Copy in this release's starters. A new one takes over from an old starter, never from a
    model that the user trained."""
    known = {version.model.path.name for version in list_versions(workspace)}
    for task in Task:
        model = starter(task)
        folder = f"{task}-{STARTER}-{model.digest[:12]}"
        if folder in known:
            continue
        own = select(model_versions).where(model_versions.c.task == task)
        with workspace.writing() as connection:
            versions = connection.execute(own).all()
            if any(version.folder == folder for version in versions):
                continue  # another process was quicker
            if not (workspace.models / folder).exists():
                with written_whole(workspace.models / folder) as draft:
                    shutil.copytree(model.path, draft, copy_function=shutil.copyfile)
            version_id = register(connection, task, STARTER, folder, {})
            if not any(version.active and version.recipe != STARTER for version in versions):
                activate_in(connection, version_id)
