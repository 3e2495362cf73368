"""The wheel, built and installed once for all the tests that need it."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support.running import ROOT


class Wheel(NamedTuple):
    file: Path
    source: Path  # the copy of the checkout that it was built from
    site: Path  # where it is installed, which belongs on PYTHONPATH
    command: list[str]


@cache
def installed_wheel():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    source, site = folder / "source", folder / "site"
    unwanted = shutil.ignore_patterns(
        ".git", ".venv", "build", "*.egg-info", "__pycache__", ".*_cache"
    )
    shutil.copytree(ROOT, source, ignore=unwanted)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", source], cwd=folder, check=True
    )
    (file,) = folder.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", site, file], check=True)
    return Wheel(file, source, site, [sys.executable, str(site / "bin" / "finsieve")])
