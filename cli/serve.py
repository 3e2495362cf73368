"""`finsieve serve`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import WorkspaceOption, opened

_APP = Path(__file__).parent.parent / "app.py"


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(help="Default: the first free one from 8501.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Open the app, and run its trainer."""
    from streamlit.web.cli import main as streamlit

    opened()  # so that a workspace that cannot be opened is reported in one line
    ports = [f"--server.port={port}"] if port else []
    sys.argv = ["streamlit", "run", str(_APP), f"--server.address={host}", *ports]
    streamlit()
