"""Where files go, and how they are written whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

DATABASE = "finsieve.db"


def default_workspace() -> Path:
    named = os.environ.get("FINSIEVE_WORKSPACE")
    return Path(named).expanduser() if named else platformdirs.user_data_path("finsieve", False)


def shared_cache() -> Path:
    """Compiled models. They hold no text of the user's, and can always be built again."""
    named = os.environ.get("FINSIEVE_CACHE")
    return Path(named).expanduser() if named else platformdirs.user_cache_path("finsieve", False)


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder. It becomes `path` only if the block succeeds."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
