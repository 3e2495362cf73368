"""The Ray driver process: it joins or starts a cluster, runs one piece of work, and leaves."""

import os
import secrets
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from core.messages import Message

LOCAL = "local"
# Ray reads these as it is imported.
SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system this makes a new node listen on loopback only, and stops Ray from finding its
    # own address by aiming a socket at a public DNS server. Joining a cluster still works.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run` it would install packages on each node
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
}
_JOIN_SECONDS = 20
_LEAVE_SECONDS = 20


@contextmanager
def without_dashboard() -> Iterator[None]:
    """Keep a new head node from starting its dashboard process.

    With the dashboard and usage statistics both off, Ray still starts that process, and it asks
    the metadata addresses of three clouds where it is. No setting prevents that.
    """
    from unittest.mock import patch

    with patch("ray._private.node.Node.start_api_server"):
        yield


def _runtime(folder: Path) -> dict[str, Any]:
    """The workers run this very code, whichever version their nodes have installed, and where."""
    unwanted = shutil.ignore_patterns("__pycache__", "*.safetensors")
    for package in ("core", "db", "trainer"):
        shutil.copytree(Path(__file__).parent.parent / package, folder / package, ignore=unwanted)
    # Set by `core.models`, which a worker may import later than the libraries that read them.
    switches = {name: "1" for name in os.environ if name.endswith("_DISABLE_TELEMETRY")}
    return {"working_dir": str(folder), "env_vars": switches}


def _start(folder: Path) -> None:
    os.environ |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    import ray

    from core.models.predictor import cores
    from core.models.runtime import graphics_card

    with without_dashboard():
        ray.init(
            LOCAL,
            num_cpus=cores(),
            num_gpus=None if graphics_card() else 0,
            resources={"TPU": 0},  # a TPU is described by asking a metadata address
            runtime_env=_runtime(folder / "code"),
            _temp_dir=str(folder),
        )


def _join(address: str, folder: Path, parent: Connection) -> None:
    import ray

    def give_up() -> None:
        fault = Message(
            "Could not join a Ray cluster at {address}. Give the head node's address with its"
            " port, usually 6379, and run FinSieve on one of the cluster's nodes.",
            address=address,
        )
        parent.send(fault)
        shutil.rmtree(folder)
        os._exit(1)

    deadline = threading.Timer(_JOIN_SECONDS, give_up)  # Ray itself goes on trying for minutes
    deadline.start()
    try:
        ray.init(address, runtime_env=_runtime(folder / "code"))
    finally:
        deadline.cancel()


def _leave_when_closed(parent: Connection, folder: Path) -> None:
    """The parent says no more after the work, and its end closes however the parent ends."""
    with suppress(OSError):
        parent.poll(None)
    # Not once the clean-up has begun: Ray's shutdown makes the signal fatal again.
    if signal.getsignal(signal.SIGTERM) is not signal.SIG_IGN:
        os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_LEAVE_SECONDS)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _exit(*_: object) -> None:
    sys.exit(1)


def _relay(
    address: str, work: Callable[[], Iterator[object]], folder: Path, parent: Connection
) -> None:
    """The parent's leaving ends this with `SystemExit`, at any line. It cannot strike later."""
    try:
        signal.signal(signal.SIGTERM, _exit)
        threading.Thread(target=_leave_when_closed, args=(parent, folder), daemon=True).start()
        if address == LOCAL:
            _start(folder)
        else:
            _join(address, folder, parent)
        signal.signal(signal.SIGTERM, _exit)  # Ray's own handler would wait for the node to drain
        for item in work():
            parent.send(item)
        parent.send(None)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)


def drive(address: str, parent: Connection, log: Path) -> None:
    """Receive the work, and send back its items, then None. A `Message` is a fault."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which decides
    with log.open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ |= SETTINGS
    work = parent.recv()
    # Ray's sockets lie in this folder, and the temporary folder of macOS is too long a path.
    folder = Path(tempfile.mkdtemp(prefix="finsieve-", dir="/tmp" if os.name == "posix" else None))
    try:
        _relay(address, work, folder, parent)
    except Exception as error:
        traceback.print_exc()
        cause = getattr(error, "cause", None) or error  # a worker's own, without Ray's wrapping
        reason = f"{type(cause).__name__}: {cause}".splitlines()[0].rstrip(".:")
        fault = Message(
            "Ray failed: {reason}. The details are in {log}.", reason=reason, log=str(log)
        )
        parent.send(fault)
    finally:
        if ray := sys.modules.get("ray"):
            ray.shutdown(wait_for_processes=True)
        shutil.rmtree(folder, ignore_errors=True)
