"""Import and export at the competition's size, and at a tenth of it.

The sentences are invented. The suggestions that are exported are synthetic, one event and four
numerals a sentence, so no figure includes a model's time but that to the first suggestions.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import select

from benchmarks.commands import finsieve
from benchmarks.databases import put_on, scratch_database, stored_bytes
from benchmarks.processes import labels_of, new_workspace, start, wait_until, write_sentences
from core.labels import Task
from db.models import active_versions
from db.regrouping import catch_up_records
from db.stated_events import with_stated_events
from db.suggestions import Suggested, store_suggestions
from db.tables import passages, suggestions
from db.workspace import Workspace
from trainer.launch import trainer_running

_FORMATS = "ccks,submission-csv,events-table,events-csv,records-csv,numerals-csv,xlsx"
_BATCH = 2000


def measure(name: str, size: int, workspace: Workspace, *arguments: object) -> None:
    run = finsieve(workspace.folder, *arguments)
    print(
        f"{name:<22}{size:>8} sentences {run.seconds:6.1f} s"
        f" {run.cpu_seconds:6.1f} s of CPU {run.megabytes:5.0f} MB at most",
        flush=True,
    )


def weigh(name: str, size: int, workspace: Workspace) -> None:
    print(f"{name:<22}{size:>8} sentences {stored_bytes(workspace) / size:6.0f} bytes each")


@contextmanager
def timed(name: str, size: int) -> Iterator[None]:
    began = time.monotonic()
    yield
    print(f"{name:<22}{size:>8} sentences {time.monotonic() - began:6.1f} s", flush=True)


def store_synthetic_suggestions(workspace: Workspace, size: int) -> None:
    versions = active_versions(workspace)
    for first in range(1, size + 1, _BATCH):
        query = select(passages).where(passages.c.id.between(first, first + _BATCH - 1))
        with workspace.reading() as connection:
            made = {row.id: labels_of(row.text) for row in connection.execute(query)}
        for index, task in enumerate((Task.EVENTS, Task.NUMERALS)):
            labels = {key: Suggested(both[index], 0.1) for key, both in made.items()}
            if task is Task.EVENTS:
                labels = with_stated_events(workspace, labels)
            store_suggestions(workspace, task, versions[task].id, labels)
        workspace.database.refresh_statistics()  # as the trainer does


def first_suggestions(workspace: Workspace, file: Path, size: int) -> None:
    """From the end of validation, when the import begins its file of batches."""

    def suggested() -> object:
        with workspace.reading() as connection:
            return connection.scalar(select(suggestions.c.passage_id).limit(1))

    with trainer_running(workspace), start(workspace, "import", file) as process:
        wait_until(lambda: any(workspace.incoming.iterdir()) or process.poll() is not None)
        with timed("first suggestions", size):
            wait_until(suggested)
        process.kill()


def run(folder: Path, size: int, formats: list[str], models: Path | None) -> None:
    file = write_sentences(folder / "sentences.jsonl", range(size))
    first_suggestions(new_workspace(folder / "first", models), file, size)
    workspace = new_workspace(folder / "workspace", models)
    measure("import", size, workspace, "import", file)
    if formats:
        weigh("text", size, workspace)
        with timed("store suggestions", size):
            store_synthetic_suggestions(workspace, size)
        with timed("group records", size):
            catch_up_records(workspace)
        weigh("with suggestions", size, workspace)
    for name in formats:
        exporting = ("export", "--format", name, "--submission", "-o", folder / "out")
        measure(f"export {name}", size, workspace, *exporting)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=260_000)
    parser.add_argument("--formats", default=_FORMATS, help="comma-separated; may be empty")
    parser.add_argument("--models", type=Path, help="events/ and numerals/, for the starters")
    parser.add_argument("--postgres", metavar="URL", help="a server to use in place of SQLite")
    options = parser.parse_args()
    formats = [name for name in options.formats.split(",") if name]
    print("The exported suggestions are synthetic: one event and four numerals a sentence.")
    for size in (options.size // 10, options.size):
        with tempfile.TemporaryDirectory() as folder, ExitStack() as databases:
            for name in ("first", "workspace") if options.postgres else ():
                url = databases.enter_context(scratch_database(options.postgres))
                put_on(url, Path(folder) / name)
            run(Path(folder), size, formats, options.models)


if __name__ == "__main__":
    main()
