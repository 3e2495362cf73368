"""`finsieve extract`, `export` and `evaluate`."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

from cli.data import each_file
from cli.options import (
    CompanyColumnOption,
    CoversOption,
    DateColumnOption,
    EncodingOption,
    Files,
    FormatOption,
    IdColumnOption,
    JsonOption,
    OutputOption,
    TaskOption,
    TextColumnOption,
    WorkspaceOption,
    column,
    listed,
    opened,
)
from cli.terminal import destination, progress_shown, say
from cli.training import RayOption
from core.documents import Document
from core.labels import Task
from core.messages import FinSieveError
from core.models.manifest import ModelFolder, starter
from core.schema import Schema, starter_schema
from core.storage import default_workspace, holds_workspace


@dataclass(frozen=True)
class _Setup:
    schema: Schema
    models: dict[Task, ModelFolder]
    currency: str | None = None


def _setup() -> _Setup:
    """The workspace's schema and models. Where there is no workspace, none is made."""
    if not holds_workspace(default_workspace()):
        return _Setup(starter_schema(), {task: starter(task) for task in Task})
    from db.event_types import load_schema
    from db.models import active_versions
    from db.settings import load_settings

    store = opened()
    models = {task: version.model for task, version in active_versions(store).items()}
    return _Setup(load_schema(store), models, load_settings(store).currency)


def extract(
    files: Files,
    format_name: FormatOption = "events-table",
    output: OutputOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    company_column: CompanyColumnOption = None,
    date_column: DateColumnOption = None,
    encoding: EncodingOption = None,
    task: TaskOption = None,
    ray: RayOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Turn files into results with the active models. Nothing is stored."""
    from core.formats.reading import read_documents
    from core.formats.result_tables import Layout
    from core.formats.source import Reading
    from core.formats.writing import format_named, write_file
    from trainer.cluster import check_cluster
    from trainer.extracting import labelled

    if ray is not None:
        check_cluster(ray)
    chosen, setup = format_named(format_name), _setup()
    if (
        output
        and output.is_file()
        and any(output.resolve().is_relative_to(path.resolve()) for path in files)
    ):
        raise FinSieveError("{file} is an input too. Choose another output.", file=str(output))
    reading = Reading(
        setup.schema,
        extend_schema=True,
        text_columns=tuple(text_column or ()),
        id_column=column(id_column),
        company_column=column(company_column),
        date_column=column(date_column),
        encoding=encoding,
    )
    documents: list[Document] = []
    all_read = each_file(files, lambda source: documents.extend(read_documents(source, reading)))
    if not documents:
        raise typer.Exit(1)
    layout = Layout(
        schema=setup.schema,
        task=task or (Task.NUMERALS if all(one.targets for one in documents) else Task.EVENTS),
        submission=True,
        columns=list(dict.fromkeys(name for one in documents for name in one.columns)),
        currency=setup.currency,
    )
    models = [setup.models[one] for one in chosen.tasks_for(layout)]
    with (
        destination(output) as path,
        progress_shown() as progress,
        nullcontext(documents)
        if chosen.note
        else labelled(documents, models, setup.schema, progress, ray) as results,
    ):
        write_file(chosen, results, layout, path)
    if not all_read:
        raise typer.Exit(1)


def export(
    format_name: FormatOption = "events-table",
    include: Annotated[
        Literal["accepted", "all"], typer.Option(help="`all` adds the open suggestions.")
    ] = "accepted",
    submission: Annotated[
        bool, typer.Option("--submission", help="Implies `all`; only the competition's fields.")
    ] = False,
    output: OutputOption = None,
    task: TaskOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the workspace's labels."""
    from core.formats.writing import format_named
    from db import exporting

    with destination(output) as path, progress_shown() as progress:
        exporting.export(
            opened(),
            format_name,
            path,
            with_suggestions=include == "all",
            submission=submission,
            task=task,
            progress=progress,
        )
    if note := format_named(format_name).note:
        say(str(note))


def evaluate(
    gold: Annotated[list[Path], typer.Argument(metavar="GOLD...", show_default=False)],
    predicted: Annotated[Path, typer.Option(metavar="FILE", help="A ccks or finnum file.")],
    covers: CoversOption = "",
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Score predictions against gold files, pooled."""
    from core import evaluation
    from core.formats.source import Reading, Source

    reading = Reading(_setup().schema, listed(covers), extend_schema=True)
    result = evaluation.evaluate(list(map(Source.at, gold)), Source.at(predicted), reading)
    if result.missing:
        say(f"{result.missing} of {result.records} gold records have no prediction.")
    if as_json:
        print(json.dumps({**result.scores, "records": result.records, "missing": result.missing}))
    else:
        print("\n".join(f"{name:<15}{value:6.2f}" for name, value in result.scores.items()))
