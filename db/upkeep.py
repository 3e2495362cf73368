"""What a workspace does unasked: finish what a kill interrupted, and back itself up daily."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from core.messages import OutageError
from core.progress import Progress, silent
from core.storage import MODELS, clear_drafts, remove
from db.acting import require_lead
from db.archives import Occasion, backup_name, keep_backup, list_backups, write_archive
from db.deleting import resume_deletions
from db.importing import resume_imports
from db.summary import has_passages
from db.workspace import Workspace

_LEFTOVER_SECONDS = 3600  # after which a download's folder, or a lock of nothing, is abandoned


def recover(workspace: Workspace, progress: Progress = silent) -> None:
    """Cheap when there is nothing to do."""
    resume_deletions(workspace)
    resume_imports(workspace, progress)
    workspace.database.refresh_statistics()
    own = (workspace.folder / MODELS, workspace.cache, workspace.incoming, workspace.backups)
    for folder in (*own, workspace.backups / MODELS):
        clear_drafts(folder)
    # Another machine's locks may not show in a shared folder.
    clear_drafts(workspace.models, older_than=_LEFTOVER_SECONDS)
    locks = [
        one for one in workspace.incoming.glob("*.lock") if not one.with_suffix(".jsonl").exists()
    ]
    for path in (*workspace.cache.glob("export-*"), *locks):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _LEFTOVER_SECONDS:
                remove(path)


def back_up(workspace: Workspace, output: Path | None = None) -> Path:
    """A backup that holds its own models and is never pruned. `output` may be a folder."""
    require_lead()
    if output is None:
        output = workspace.backups
    if output.is_dir():
        output /= backup_name(Occasion.MANUAL)
    workspace.refuse_own_file(output)
    write_archive(workspace.folder, output)
    return output.resolve()


def back_up_daily(workspace: Workspace) -> None:
    """Make today's backup, unless there is one, or nothing to lose."""
    days = [
        one.made.date() for one in list_backups(workspace.folder) if one.occasion == Occasion.DAILY
    ]
    if (
        date.today() not in days
        and has_passages(workspace)
        and not any(workspace.incoming.glob("*.jsonl"))
    ):
        keep_backup(workspace.folder, Occasion.DAILY)


@contextmanager
def kept_up(workspace: Workspace, *, every: float = 5) -> Iterator[None]:
    """Do the upkeep in the background, for an app that may stay open for weeks."""
    stopping = threading.Event()

    def keep_up() -> None:
        pause = every
        while not stopping.wait(pause):
            try:
                recover(workspace)
                back_up_daily(workspace)
                pause = every
            except OutageError as error:
                logging.getLogger("finsieve").warning(error)
                pause = 12 * every
            except Exception:  # such as a full disk, which may be mended while the app runs
                logging.getLogger("finsieve").exception("The workspace's upkeep failed")
                pause = 120 * every

    threading.Thread(target=keep_up, name="upkeep", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
