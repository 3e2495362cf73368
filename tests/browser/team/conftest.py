"""One app with sign-in, and one real provider, serve all these tests."""

from contextlib import ExitStack

import pytest
from filelock import FileLock

from benchmarks.signing_in import Visitor, enrol, provider, write_team
from core.team import TEAM_FILE
from db.opening import open_workspace
from db.settings import change_settings
from db.tables import imports
from tests.support.people import ANALYST, LEAD, SECOND, STRANGER
from tests.support.running import free_port, served


class Office:
    def __init__(self, workspace, issuer):
        self.workspace, self.issuer, self.port = workspace, issuer, free_port()
        self.address, self.running = f"http://127.0.0.1:{self.port}", ExitStack()
        self.file = workspace.folder / TEAM_FILE
        analysts = [ANALYST.email.upper(), SECOND.email]
        write_team(workspace.folder, self.address, issuer, [LEAD.email], analysts)

    def restart(self):
        self.running.close()
        self.running.enter_context(served(self.workspace.folder, port=self.port))

    def visitor(self, person=None):
        return Visitor(self.address).sign_in(person.email) if person else Visitor(self.address)

    def edit(self, old, new):
        assert old in self.file.read_text()
        self.file.write_text(self.file.read_text().replace(old, new))


@pytest.fixture(scope="package")
def shared_office(tmp_path_factory):
    workspace = open_workspace(tmp_path_factory.mktemp("team") / "workspace")
    # Holding its lock keeps the trainer from replacing the suggestions that a test has chosen.
    with provider() as issuer, FileLock(workspace.folder / "trainer.lock"):
        for person in (LEAD, ANALYST, SECOND, STRANGER):
            enrol(issuer, person.email)
        office = Office(workspace, issuer)
        with office.running:
            office.restart()
            yield office


@pytest.fixture
def office(shared_office):
    """With no passages, and the team as it was."""
    with shared_office.workspace.writing() as connection:
        connection.execute(imports.delete())
    change_settings(shared_office.workspace, double_review=0)
    team = shared_office.file.read_text()
    yield shared_office
    shared_office.file.write_text(team)
