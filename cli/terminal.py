"""Progress on standard error, and results on standard output or in a file."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.messages import Message
from core.progress import Progress


def say(message: Message | str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, a line for each stage."""
    if not sys.stderr.isatty():
        said = set()

        def announce(stage: Message, done: float, total: float) -> None:
            if str(stage) not in said:
                said.add(str(stage))
                say(f"{stage}…")

        yield announce
        return

    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:

        def draw(stage: Message, done: float, total: float) -> None:
            if [task.description for task in bar.tasks] != [str(stage)]:
                for task_id in bar.task_ids:
                    bar.remove_task(task_id)
                bar.add_task(str(stage), total=None)
            bar.update(bar.task_ids[0], completed=done, total=total or None)

        yield draw


@contextmanager
def destination(output: Path | None) -> Iterator[Path]:
    """A file to write. For standard output, a device or a pipe, it is copied there after."""
    to_stdout = output is None or str(output) in ("-", "/dev/stdout")
    if output and not to_stdout and (output.is_file() or output.is_dir() or not output.exists()):
        yield output.resolve()
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results"
        yield path
        with path.open("rb") as results:
            if output is None or to_stdout:
                shutil.copyfileobj(results, sys.stdout.buffer)
            else:
                with output.open("wb") as device:
                    shutil.copyfileobj(results, device)
