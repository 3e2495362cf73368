"""The trainer process. `trainer.launch` starts it with the workspace's folder."""

import os
import sys
import threading
from pathlib import Path


def _exit_with_parent() -> None:
    """The parent holds the other end of standard input, which closes however the parent ends."""
    pipe = os.dup(0)
    # On Windows, loading a library hangs while a read is waiting on descriptor 0 itself.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def main() -> None:
    _exit_with_parent()
    sys.path.insert(0, str(Path(__file__).parent.parent))
    # Idle torch threads would spin, and take the cores from the pages.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if hasattr(os, "nice"):
        os.nice(5)
    from trainer.worker import work

    work(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
