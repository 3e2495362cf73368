"""Backup files: a zip of the database, the models, and any import that is still loading.

The database in it is a SQLite file whichever the workspace uses, so it restores onto either.
These functions take a workspace's folder, since a backup precedes the migration that opens it.
"""

import json
import shutil
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock

from core.storage import DATABASE, MODELS, drafted, remove, write_faults_named, written_whole
from db.databases import database_of
from db.link import models_of

BACKUPS = "backups"
INCOMING = "incoming"
MANIFEST = "finsieve-backup.json"
FORMAT = 1
_STAMP = "%Y-%m-%d-%H%M%S-%f"


class Occasion(StrEnum):
    """Why a backup was made in the workspace's own backups folder."""

    DAILY = "daily"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"
    DELETION = "before-deletion"
    MANUAL = "manual"


_KEPT = {Occasion.DAILY: 7, Occasion.UPGRADE: 3, Occasion.RESTORE: 3, Occasion.DELETION: 3}


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime  # in local time
    occasion: Occasion


def list_backups(folder: Path) -> list[Backup]:
    """Newest first. Files under other names are the user's own, and are left alone."""
    found = []
    for path in (folder / BACKUPS).glob("*.zip"):
        stamp, _, occasion = path.stem.partition("_")
        with suppress(ValueError):
            found.append(Backup(path, datetime.strptime(stamp, _STAMP), Occasion(occasion)))
    return sorted(found, key=lambda one: one.made, reverse=True)


def backup_name(occasion: Occasion) -> str:
    return f"{datetime.now():{_STAMP}}_{occasion}.zip"


def keep_backup(folder: Path, occasion: Occasion) -> Path:
    """Make an automatic backup, and drop the oldest of its kind.

    They share one copy of each model, in backups/models.
    """
    path = folder / BACKUPS / backup_name(occasion)
    with FileLock(folder / "backup.lock"):
        write_archive(folder, path, shared_models=folder / BACKUPS / MODELS)
        same = [one.path for one in list_backups(folder) if one.occasion is occasion]
        for old in [one for one in same if one != path][_KEPT[occasion] - 1 :]:
            remove(old)
        _prune_models(folder / BACKUPS)
    return path


def _prune_models(backups: Path) -> None:
    wanted = set()
    for path in backups.glob("*.zip"):
        with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            wanted.update(json.loads(archive.read(MANIFEST))["models"])
    for model in model_folders(backups / MODELS):
        if model.name not in wanted:
            # Renamed first, so that a kill cannot leave half a model under its name.
            with drafted(model) as draft:
                model.rename(draft)


def model_folders(store: Path) -> list[Path]:
    return sorted(path for path in store.glob("[!.]*") if path.is_dir())


def copy_model(model: Path, store: Path) -> None:
    """A model's folder never changes, so one of the same name is the same model."""
    store.mkdir(exist_ok=True)
    if not (store / model.name).exists():
        with written_whole(store / model.name) as draft:
            shutil.copytree(model, draft)


def write_archive(folder: Path, path: Path, *, shared_models: Path | None = None) -> None:
    """Safe while others use the workspace."""
    with (
        write_faults_named(path),
        drafted(folder / BACKUPS / DATABASE) as snapshot,
        written_whole(path) as draft,
        zipfile.ZipFile(
            draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        # Listed on both sides of the snapshot, since an import may begin or end meanwhile.
        _add_incoming(archive, folder)
        database = database_of(folder)
        try:
            database.snapshot(snapshot)
        finally:
            database.engine.dispose()
        _add_incoming(archive, folder)
        archive.write(snapshot, DATABASE)
        models = model_folders(models_of(folder))
        for model in models:
            if shared_models:
                copy_model(model, shared_models)
            else:
                for file in sorted(model.rglob("*")):
                    archive.write(file, MODELS / file.relative_to(model.parent))
        manifest = {"format": FORMAT, "models": [model.name for model in models]}
        archive.writestr(MANIFEST, json.dumps(manifest))


def _add_incoming(archive: zipfile.ZipFile, folder: Path) -> None:
    for file in (folder / INCOMING).glob("*.jsonl"):
        if f"{INCOMING}/{file.name}" not in archive.namelist():
            with suppress(FileNotFoundError):
                archive.write(file, file.relative_to(folder))
