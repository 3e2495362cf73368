"""`finsieve import`."""

from typing import Annotated

import typer

from cli.options import CoversOption, Files, TextColumnOption, WorkspaceOption, listed, opened
from cli.terminal import progress_shown


def import_files(
    files: Files,
    covers: CoversOption = "",
    extend_schema: Annotated[
        bool, typer.Option("--extend-schema", help="Add the types and roles that are new.")
    ] = False,
    text_column: TextColumnOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Store text, and labels where the file has them."""
    from core.formats.source import Reading, Source
    from db.event_types import load_schema
    from db.importing import import_file
    from db.jobs import request_suggestions

    store = opened()
    for path in files:
        reading = Reading(
            load_schema(store), listed(covers), extend_schema, tuple(text_column or ())
        )
        with progress_shown() as progress:
            report = import_file(store, Source.at(path), reading, progress)
        request_suggestions(store)
        print(report.message)
