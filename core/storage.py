"""Where files go, and how they are written whole or not at all."""

import glob
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from core.messages import FinSieveError

DATABASE = "finsieve.db"
LINK = "database.json"  # in a workspace that is on PostgreSQL
MODELS = "models"


def default_workspace() -> Path:
    named = os.environ.get("FINSIEVE_WORKSPACE")
    return Path(named).expanduser() if named else platformdirs.user_data_path("finsieve", False)


def holds_workspace(folder: Path) -> bool:
    return (folder / DATABASE).exists() or (folder / LINK).exists()


def shared_cache() -> Path:
    """Compiled models. They hold no text of the user's, and can always be built again."""
    named = os.environ.get("FINSIEVE_CACHE")
    return Path(named).expanduser() if named else platformdirs.user_cache_path("finsieve", False)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Yield a free name beside `path` for a file or folder, which is removed afterwards.

    A lock tells `clear_drafts` that the draft's process is alive.
    """
    path.parent.stat()  # or the lock would make a mistyped folder
    clear_drafts(path.parent, path.name)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    lock = draft.with_suffix(".part-lock")
    try:
        with FileLock(lock):
            try:
                yield draft
            finally:
                remove(draft)
    finally:
        remove(lock)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder. It becomes `path` only if the block succeeds."""
    with drafted(path) as draft:
        yield draft
        if draft.is_file():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(path)


def clear_drafts(folder: Path, name: str | None = None, *, older_than: float = 0) -> None:
    """Remove what killed processes left in `folder`: every draft, or those of one name."""
    for lock in folder.glob(f".{glob.escape(name) if name else '*'}.????????.part-lock"):
        with suppress(Timeout, OSError):
            if older_than and time.time() - lock.stat().st_mtime < older_than:
                continue
            with FileLock(lock, timeout=0):
                remove(lock.with_suffix(".part"))
            remove(lock)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def write_faults_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FinSieveError(
            "{file} cannot be written: {reason}.", file=str(path), reason=error.strerror or "?"
        ) from error
