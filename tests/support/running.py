"""Run the product as its users do: as real processes."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
FINSIEVE = [sys.executable, str(ROOT / "__main__.py")]


def finsieve(*arguments, status=0, command=FINSIEVE, **options):
    done = subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def served(folder, *, command=FINSIEVE, port=None):
    """The app on a workspace. Yields its address and its process."""
    port = port or free_port()
    address = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        [*command, "serve", "--port", str(port), "--workspace", str(folder)],
        env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
        cwd=Path(folder).parent,
        stdout=subprocess.DEVNULL,
    )

    def answers():
        assert process.poll() is None, "the app exited"
        try:
            return urllib.request.urlopen(f"{address}/_stcore/health").status == 200
        except OSError:
            return False

    try:
        eventually(answers)
        yield address, process
    finally:
        process.terminate()
        process.wait(30)
