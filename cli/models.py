"""`finsieve models`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cli.options import WorkspaceOption, opened

app = typer.Typer(help="List, activate, move and prune model versions.", no_args_is_help=True)


@app.command("list")
def list_models(workspace: WorkspaceOption = None) -> None:
    """List every version with its held-out scores. The active ones have a star."""
    from db.models import list_versions

    for one in list_versions(opened()):
        scores = [f"{name} {value:.1f}" for name, value in one.report.get("new", {}).items()]
        columns = ["*" if one.active else " ", f"{one.id:>3}", f"{one.task:<8}", f"{one.recipe:<8}"]
        made = f"{one.created_at.astimezone():%Y-%m-%d %H:%M}"
        print(*columns, made, *scores, *["(pruned)"] * one.pruned)


@app.command()
def show(version: int, workspace: WorkspaceOption = None) -> None:
    """Print a version's settings, data and scores as JSON."""
    from db.models import get_version

    one = get_version(opened(), version)
    facts = {"id": one.id, "task": one.task, "recipe": one.recipe, "active": one.active}
    print(json.dumps(facts | {"folder": str(one.model.path)} | one.report, ensure_ascii=False))


@app.command()
def activate(version: int, workspace: WorkspaceOption = None) -> None:
    """Make a version active: a new one that the gate left to you, or an old one to roll back."""
    from db import models

    models.activate(opened(), version)
    print(f"Model {version} is now active.")


@app.command()
def export(version: int, folder: Path, workspace: WorkspaceOption = None) -> None:
    """Copy a version to a new folder."""
    from db.model_files import export_model

    export_model(opened(), version, folder)


@app.command("import")
def import_folder(folder: Path, workspace: WorkspaceOption = None) -> None:
    """Add an exported model as a new version, without activating it."""
    from db.model_files import import_model

    print(f"Imported as model {import_model(opened(), folder)}.")


@app.command()
def prune(
    keep: Annotated[int, typer.Option(min=0, help="How many of each task's newest to keep.")] = 3,
    workspace: WorkspaceOption = None,
) -> None:
    """Delete old versions' files and the feature cache. Active models and starters stay."""
    from db import model_files

    print(f"Pruned {len(model_files.prune(opened(), keep))} versions and the feature cache.")
