"""`finsieve import`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import (
    CompanyColumnOption,
    CoversOption,
    DateColumnOption,
    EncodingOption,
    Files,
    IdColumnOption,
    TextColumnOption,
    WorkspaceOption,
    column,
    listed,
    opened,
)
from cli.terminal import progress_shown, say
from core.messages import FinSieveError

if TYPE_CHECKING:
    from core.formats.source import Source


def each_file(paths: list[Path], use: Callable[["Source"], None]) -> bool:
    """Reports each file that is refused, and goes on. True if none was."""
    from core.formats.folders import found_at

    refused = 0
    for found in found_at(paths):
        try:
            use(found.load())
        except FinSieveError as error:
            say(" ".join(str(error).splitlines()))
            refused += 1
    return not refused


def import_files(
    files: Files,
    covers: CoversOption = "",
    extend_schema: Annotated[
        bool, typer.Option("--extend-schema", help="Add the types and roles that are new.")
    ] = False,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    company_column: CompanyColumnOption = None,
    date_column: DateColumnOption = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Store text, and labels where the file has them."""
    from core.formats.source import Reading
    from db.event_types import load_schema
    from db.importing import import_file

    store = opened()

    def store_file(source: "Source") -> None:
        reading = Reading(
            load_schema(store),
            covers=listed(covers),
            extend_schema=extend_schema,
            text_columns=tuple(text_column or ()),
            id_column=column(id_column),
            company_column=column(company_column),
            date_column=column(date_column),
            encoding=encoding,
        )
        with progress_shown() as progress:
            report = import_file(store, source, reading, progress)
        print(report.message)

    if not each_file(files, store_file):
        raise typer.Exit(1)
