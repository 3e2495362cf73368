"""Run a `finsieve` command as a user would, and measure it."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import ROOT

COMMAND = [sys.executable, str(ROOT / "__main__.py")]


class Measured(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


def finsieve(workspace: Path, *arguments: object) -> Measured:
    command = [*COMMAND, *arguments, "--workspace", workspace]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        said = errors if process.returncode else output
        said.seek(0)
        text = said.read().decode()
    if process.returncode:
        sys.exit(text)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measured(text, seconds, usage.ru_utime + usage.ru_stime, megabytes)
