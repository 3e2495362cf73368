import hashlib
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from benchmarks.databases import put_on, scratch_database
from core.labels import Task
from core.models.runtime import graphics_card
from db.models import activate_in, register
from db.opening import open_workspace
from tests.support.running import ROOT
from tests.support.tiny import build_models

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--postgres",
        action="store_true",
        help="put each test's workspace on the server that FINSIEVE_TEST_POSTGRES names",
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not graphics_card():
        pytest.skip("there is no CUDA card")
    chooses = item.get_closest_marker("sqlite") or "postgres" in item.fixturenames
    if chooses and item.config.getoption("postgres"):
        pytest.skip("it chooses its own database, and runs without --postgres")


@pytest.fixture(scope="session", autouse=True)
def compiled_graphs(pytestconfig):
    """Tests leave the user's own cache alone."""
    os.environ["FINSIEVE_CACHE"] = str(pytestconfig.cache.mkdir("graphs"))


@pytest.fixture
def postgres():
    """The URL of an empty PostgreSQL database."""
    if not (server := os.environ.get("FINSIEVE_TEST_POSTGRES")):
        pytest.skip("there is no PostgreSQL server; set FINSIEVE_TEST_POSTGRES to its URL")
    with scratch_database(server) as url:
        yield url


@pytest.fixture(autouse=True)
def workspace_folder(request, tmp_path, monkeypatch):
    """Every command that a test runs uses this workspace."""
    folder = tmp_path / "workspace"
    monkeypatch.setenv("FINSIEVE_WORKSPACE", str(folder))
    if request.config.getoption("postgres"):
        put_on(request.getfixturevalue("postgres"), folder)
    return folder


@pytest.fixture(scope="session")
def tiny(pytestconfig):
    """A folder with a tiny encoder/ and events/ and numerals/ models, kept between runs."""
    sources = [ROOT / "tests/support/tiny.py", *sorted(ROOT.glob("core/models/networks/*.py"))]
    key = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    folder = pytestconfig.cache.mkdir(f"tiny-{key}")
    with FileLock(folder / "lock"):
        if not (folder / "built").exists():
            build_models(folder)
            (folder / "built").touch()
    return folder


@pytest.fixture
def workspace(workspace_folder, tiny):
    """An empty workspace in which the tiny models are active, as versions 3 and 4."""
    opened = open_workspace(workspace_folder)
    for task in Task:
        shutil.copytree(tiny / task, opened.models / f"{task}-tiny")
        with opened.writing() as connection:
            activate_in(connection, register(connection, task, "quick", f"{task}-tiny", {}))
    yield opened
    opened.engine.dispose()


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("FINSIEVE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public corpora are not here; set FINSIEVE_DATA")
    return folder
