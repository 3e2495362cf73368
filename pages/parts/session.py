"""The workspace that this server shows."""

from functools import cache

from core.storage import default_workspace
from db.opening import open_workspace
from db.workspace import Workspace


@cache
def current_workspace() -> Workspace:
    return open_workspace(default_workspace())
