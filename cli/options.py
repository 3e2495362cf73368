"""Options that several commands share."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.labels import Task
from core.storage import default_workspace

if TYPE_CHECKING:
    from db.workspace import Workspace


def _choose_workspace(folder: Path | None) -> Path | None:
    """Through the environment, the choice holds before or after the command, and in the app."""
    if folder:
        os.environ["FINSIEVE_WORKSPACE"] = str(folder.expanduser().resolve())
    return folder


def _leave_jobs_to_another(chosen: bool) -> bool:
    if chosen:
        os.environ["FINSIEVE_NO_TRAINER"] = "1"
    return chosen


WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        callback=_choose_workspace,
        help="The workspace. Default: FINSIEVE_WORKSPACE, else your user data folder.",
    ),
]
NoTrainerOption = Annotated[
    bool,
    typer.Option(
        "--no-trainer",
        callback=_leave_jobs_to_another,
        help="Leave the jobs to `finsieve trainer`, as FINSIEVE_NO_TRAINER=1 does.",
    ),
]
Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Files, folders or zips.", show_default=False),
]
FormatOption = Annotated[
    str, typer.Option("--format", metavar="F", help="A format; a wrong name lists them all.")
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="OUT", help="Default: standard output.")
]
CoversOption = Annotated[
    str,
    typer.Option(
        metavar="TYPE,...",
        help="The event types that the file was checked for. Default: those that occur in it.",
    ),
]
TextColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="C", help="The column that holds the text. Repeat it to join columns."),
]
IdColumnOption = Annotated[
    str | None, typer.Option(metavar="C", help="The column of ids, or `none`. Default: by header.")
]
CompanyColumnOption = Annotated[
    str | None, typer.Option(metavar="C", help="The company's column, or `none`.")
]
DateColumnOption = Annotated[
    str | None, typer.Option(metavar="C", help="The date's column, or `none`.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Such as utf-8, gb18030 or big5. Default: detected."),
]
TaskOption = Annotated[
    Task | None,
    typer.Option(help="What a submission-csv is for. Default: numerals for finnum input only."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def listed(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in re.split("[,，]", names) if name.strip())


def column(name: str | None) -> str | None:
    return "" if name == "none" else name


def opened() -> "Workspace":
    from db.opening import open_workspace

    return open_workspace(default_workspace())
