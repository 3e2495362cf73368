"""`finsieve database`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import WorkspaceOption, opened
from cli.terminal import progress_shown, say
from core.storage import DATABASE, default_workspace

if TYPE_CHECKING:
    from db.link import Link

app = typer.Typer(help="Keep the workspace on a PostgreSQL server.", no_args_is_help=True)

UrlArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[URL]",
        help="postgresql://USER:PASSWORD@HOST:PORT/NAME. Default: asked for, or read from standard"
        " input, which keeps the password out of the process list and the shell's history.",
    ),
]
ModelsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A model folder that every machine of the workspace mounts."),
]


def _link(url: str | None, models: Path | None) -> "Link":
    from db.link import Link, parse_url

    if url is None:
        asked = sys.stdin.isatty()
        url = typer.prompt("Database URL", hide_input=True, err=True) if asked else sys.stdin.read()
    return Link(parse_url(url), models and models.expanduser().absolute())


@app.command()
def move(
    url: UrlArgument = None, models: ModelsOption = None, workspace: WorkspaceOption = None
) -> None:
    """Move the workspace, whole, into an empty database. Every command then finds it there."""
    from db import moving

    link = _link(url, models)
    with progress_shown() as progress:
        rows = moving.move(default_workspace(), link, progress)
    store = opened()
    print(f"Moved {rows} rows to {store.database.name}, and checked each.")
    say(f"Restart the app if it is running. {store.folder / DATABASE} is no longer used.")


@app.command()
def connect(
    url: UrlArgument = None, models: ModelsOption = None, workspace: WorkspaceOption = None
) -> None:
    """Use a workspace that is on a server already: from another machine, or at a new address."""
    from db import moving

    moving.connect(default_workspace(), _link(url, models))
    print(f"Connected to {opened().database.name}.")
