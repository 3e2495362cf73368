"""The command line's table of contents."""

import sys

import typer

from cli import data, models, results, serve, status, training
from cli.options import WorkspaceOption
from core.messages import FinSieveError

app = typer.Typer(
    help="Find events and numeral claims in Chinese financial text. With no command: serve.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def default(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    if context.invoked_subcommand is None:
        serve.serve()


app.command()(serve.serve)
app.command()(results.extract)
app.command("import")(data.import_files)
app.command()(training.suggest)
app.command()(training.train)
app.command()(results.export)
app.command()(results.evaluate)
app.command()(status.status)
app.command()(status.settings)
app.add_typer(models.app, name="models")


def run() -> None:
    try:
        app(prog_name="finsieve")
    except FinSieveError as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        sys.exit(1)
