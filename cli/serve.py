"""`finsieve serve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import NoTrainerOption, WorkspaceOption, opened
from cli.terminal import say
from core.storage import default_workspace

_APP = Path(__file__).parent.parent / "app.py"
_TEAM_PORT = 8501


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs sign-in.")
    ] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(help="Default: the first free one from 8501.")] = None,
    no_trainer: NoTrainerOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Open the app, and run its trainer."""
    from streamlit.web.cli import main as streamlit

    from core.team import is_loopback, team_to_serve

    team = team_to_serve(default_workspace(), host)
    opened()  # so that a workspace that cannot be opened is reported in one line
    options = [f"--server.address={host}", f"--browser.serverAddress={host}"]
    if team:
        say(f"Sign-in is on. The team opens FinSieve at {team.auth.origin}")
        options += ["--server.headless=true", "--logger.hideWelcomeMessage=true"]
        # The provider and the proxy know one port, so no other may be tried.
        direct = is_loopback(team.auth.redirect_uri.host)
        port = port or (team.auth.redirect_uri.port if direct else _TEAM_PORT)
    ports = [f"--server.port={port}"] if port else []
    sys.argv = ["streamlit", "run", str(_APP), *options, *ports]
    streamlit()
