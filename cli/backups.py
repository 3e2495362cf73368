"""`finsieve backup`, `restore` and `imports`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cli.options import JsonOption, WorkspaceOption, opened
from cli.terminal import say
from core.messages import FinSieveError
from core.storage import default_workspace

imports = typer.Typer(help="List the imports, or delete one.", no_args_is_help=True)


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Default: the workspace's backups folder."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="The same as FILE.")
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="List the workspace's backups instead, newest first.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Save the database and the models in one zip, and print its path. The app may be running."""
    from db.archives import list_backups
    from db.upkeep import back_up

    if listing:
        for one in list_backups(default_workspace()):
            print(one.path)
    else:
        print(back_up(opened(), output or file))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)],
    workspace: WorkspaceOption = None,
) -> None:
    """Replace what the workspace holds with a backup. What it held is backed up first."""
    from db import restoring

    for message in restoring.restore(default_workspace(), file).messages:
        print(message)


@imports.command("list")
def list_imports(as_json: JsonOption = False, workspace: WorkspaceOption = None) -> None:
    """List the imports, newest first."""
    from db import deleting

    stored = deleting.list_imports(opened())
    if as_json:
        print(json.dumps([asdict(one) for one in stored], ensure_ascii=False, default=str))
        return
    for one in stored:
        print(
            f"{one.id:>4} {one.created_at.astimezone():%Y-%m-%d %H:%M} {one.name}:"
            f" {one.documents} documents, {one.passages} passages, {one.decisions} decisions"
            + ("" if one.finished else " (loading)")
        )


@imports.command()
def delete(
    import_id: Annotated[int, typer.Argument(metavar="ID", help="From `finsieve imports list`.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Delete an import's documents, with their suggestions and decisions."""
    from db import deleting

    store = opened()
    with store.reading() as connection:
        chosen = deleting.import_in(connection, import_id)
    if not yes:
        if not sys.stdin.isatty():
            raise FinSieveError("{stakes} Add --yes to go ahead.", stakes=chosen.stakes)
        typer.confirm(f"{chosen.stakes} Go ahead?", abort=True, err=True)
    kept = deleting.delete_import(store, chosen)
    print(f"Deleted {chosen.name}.")
    if kept:
        say(f"The workspace as it was is kept in {kept}.")
