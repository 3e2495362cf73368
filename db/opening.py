"""Open a workspace ready for use."""

from pathlib import Path

from db.models import install_starters
from db.upkeep import recover
from db.workspace import Workspace


def open_workspace(folder: Path) -> Workspace:
    workspace = Workspace(folder)
    install_starters(workspace)
    recover(workspace)
    return workspace
