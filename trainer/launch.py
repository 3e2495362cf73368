"""Keep a trainer process alive for as long as the app or a command needs one."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from db.workspace import Workspace

_ENTRY = Path(__file__).parent / "__main__.py"


def supervise(workspace: Workspace, stopping: threading.Event) -> None:
    """Start a trainer, and another if it dies. It stands by while the workspace has one already.

    The trainer exits when its standard input closes, so it cannot outlive this process.
    """
    command = [sys.executable, "-P", str(_ENTRY), str(workspace.folder)]
    while not stopping.is_set():
        with (
            (workspace.logs / "trainer.log").open("ab") as log,
            # In its own session, so that Ctrl-C reaches only the parent, which decides.
            subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
            ) as process,
        ):
            while process.poll() is None and not stopping.wait(0.2):
                pass
        stopping.wait(1)


@contextmanager
def trainer_running(workspace: Workspace) -> Iterator[None]:
    """Supervise a trainer in the background, unless the jobs are left to another machine."""
    if os.environ.get("FINSIEVE_NO_TRAINER", "") not in ("", "0"):
        yield
        return
    stopping = threading.Event()
    supervisor = threading.Thread(
        target=supervise, args=(workspace, stopping), name="trainer", daemon=True
    )
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()
