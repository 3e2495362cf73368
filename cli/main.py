"""The command line's table of contents."""

import io
import sys

import typer

from cli import backups, data, database, models, results, serve, status, trainer, training
from cli.options import WorkspaceOption, opened
from cli.terminal import say
from core.messages import FinSieveError, OutageError
from core.storage import default_workspace, holds_workspace

app = typer.Typer(
    help="Find events and numeral claims in Chinese financial text. With no command: serve.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _back_up_daily() -> None:
    """After a command that adds what cannot be made again, so that no command starts late."""
    if sys.exception() is None and holds_workspace(default_workspace()):
        from db.upkeep import back_up_daily

        try:
            back_up_daily(opened())
        except FinSieveError as error:
            say(f"Today's backup was not made. {error}")


@app.callback(invoke_without_command=True)
def default(context: typer.Context, workspace: WorkspaceOption = None) -> None:
    if context.invoked_subcommand is None:
        serve.serve()
    elif context.invoked_subcommand in ("import", "train"):
        context.call_on_close(_back_up_daily)


app.command()(serve.serve)
app.command()(results.extract)
app.command("import")(data.import_files)
app.command()(training.suggest)
app.command()(training.train)
app.command()(trainer.trainer)
app.command()(results.export)
app.command()(results.evaluate)
app.command()(status.status)
app.command()(status.settings)
app.command()(backups.backup)
app.command()(backups.restore)
app.add_typer(backups.imports, name="imports")
app.add_typer(models.app, name="models")
app.add_typer(database.app, name="database")


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe may not take Chinese
    try:
        app(prog_name="finsieve")
    except (FinSieveError, OutageError) as error:
        print(" ".join(str(error).splitlines()), file=sys.stderr)
        sys.exit(1)
