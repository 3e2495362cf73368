"""Put a backup in the place of what a workspace holds, while the app may be running."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from core.labels import Task
from core.messages import FinSieveError, Message
from core.storage import DATABASE, LINK, MODELS, drafted, remove, write_faults_named
from db.acting import require_lead
from db.archives import (
    BACKUPS,
    FORMAT,
    MANIFEST,
    copy_model,
    model_folders,
)
from db.models import STARTER, activate, active_versions, install_starters, list_versions
from db.swapping import swap
from db.tables import model_versions
from db.upkeep import recover
from db.workspace import DamagedWorkspaceError, Workspace


@dataclass(frozen=True)
class Restored:
    replaced: Path | None  # where what the workspace held is kept
    lost_models: list[Task]  # whose active model was not to be found, so the starter took over

    @property
    def messages(self) -> list[Message]:
        said = [Message("The backup is restored.")]
        if self.replaced:
            said.append(Message("What it replaced is kept in {path}.", path=str(self.replaced)))
        if self.lost_models:
            said.append(Message("The backup came without its models, so the starter is active."))
        return said


def restore(folder: Path, archive: Path) -> Restored:
    """The archive is unpacked, checked and migrated before the workspace is touched."""
    require_lead()
    with write_faults_named(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / BACKUPS).mkdir(exist_ok=True)
        with drafted(folder / BACKUPS / "restore") as unpacked:
            names = _unpack(archive, unpacked)
            workspace, damaged = _opened(folder)
            install_starters(workspace)
            shared = [one for one in model_folders(archive.parent / MODELS) if one.name in names]
            for model in (*model_folders(unpacked / MODELS), *shared):
                copy_model(model, workspace.models)
            replaced = swap(workspace, unpacked)
    lost = _replace_lost_models(workspace)
    recover(workspace)
    workspace.engine.dispose()
    return Restored(damaged or replaced, lost)


def _unpack(path: Path, folder: Path) -> list[str]:
    """Make `folder` a workspace of this release. Returns the names of the backup's models."""
    damaged = FinSieveError(
        "{file} is damaged, or is not a FinSieve backup. Nothing was changed.", file=str(path)
    )
    if not path.is_file():
        raise FinSieveError("There is no backup {file}.", file=str(path))
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise FinSieveError(
                    "{file} was made by a newer FinSieve. Upgrade FinSieve. Nothing was changed.",
                    file=str(path),
                )
            if not archive.getinfo(DATABASE).file_size:
                raise damaged
            archive.extractall(folder)  # checks each file's checksum
        remove(folder / LINK)  # a zip of a whole folder must not lead to its live database
        names = list(manifest["models"])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise damaged from error
    try:
        unpacked = Workspace(folder, back_up=False)
    except (DamagedWorkspaceError, DatabaseError) as error:
        raise damaged from error
    except FinSieveError as error:
        raise error.at(str(path)) from None
    sound = unpacked.database.is_sound(thorough=True)
    unpacked.engine.dispose()
    if not sound:
        raise damaged
    return names


def _opened(folder: Path) -> tuple[Workspace, Path | None]:
    """The workspace, and where its database was put aside if that was damaged."""
    try:
        workspace = Workspace(folder)
        if workspace.database.is_sound():
            return workspace, None
        workspace.engine.dispose()
    except DamagedWorkspaceError:
        pass
    aside = folder / BACKUPS / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}"
    aside.mkdir()
    for file in list(folder.glob(f"{DATABASE}*")):
        file.rename(aside / file.name)
    return Workspace(folder), aside


def _replace_lost_models(workspace: Workspace) -> list[Task]:
    """An automatic backup that was carried off without backups/models still brings its labels."""
    install_starters(workspace)
    lost = [task for task, one in active_versions(workspace).items() if not one.model.path.exists()]
    for task in lost:
        starters = list_versions(workspace, model_versions.c.recipe == STARTER)
        at_hand = [one for one in starters if one.task is task and one.model.path.exists()]
        activate(workspace, at_hand[0].id)
    return lost
