"""`finsieve models`."""

import typer

from cli.options import WorkspaceOption, opened

app = typer.Typer(help="List model versions, or choose the active one.", no_args_is_help=True)


@app.command("list")
def list_models(workspace: WorkspaceOption = None) -> None:
    """List every version. The active ones have a star."""
    from db.models import list_versions

    for one in list_versions(opened()):
        scores = " ".join(
            f"{name} {value:.1f}" for name, value in one.report.get("new", {}).items()
        )
        made = f"{one.created_at.astimezone():%Y-%m-%d %H:%M}"
        star = "*" if one.active else " "
        print(f"{star} {one.id:>3} {one.task:<8} {one.recipe:<7} {made} {scores}")


@app.command()
def activate(version: int, workspace: WorkspaceOption = None) -> None:
    """Make a version active."""
    from db import models

    models.activate(opened(), version)
    print(f"Model {version} is now active.")
