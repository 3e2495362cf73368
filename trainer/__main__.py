"""The trainer process. `trainer.launch` starts it with the workspace's folder."""

import os
import sys
import threading
from pathlib import Path


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent.parent))
    # Idle torch threads would spin, and take the cores from the pages.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if hasattr(os, "nice"):
        os.nice(5)
    from trainer.worker import work

    threading.Thread(target=_exit_with_parent, daemon=True).start()
    work(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
