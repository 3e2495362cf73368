"""Kill the app, the trainer and the commands at random moments, and check what is left.

After each kill: every acknowledged decision stands, each import is whole or absent, an export is
whole or absent, no draft remains, and the database passes its integrity checks.
"""

import argparse
import http.client
import itertools
import json
import random
import socket
import sys
import tempfile
import threading
import time
import urllib.request
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from sqlalchemy import select

from benchmarks.processes import labels_of, new_workspace, start, wait_until, write_sentences
from core.labels import Task
from db.deleting import list_imports
from db.opening import open_workspace
from db.states import states_where
from db.tables import decisions, passages, standings

_SENTENCES = 3000  # in each import
_CUT_OFF = (OSError, http.client.HTTPException)


class Trial:
    """One workspace, and what its user has been told is safe."""

    def __init__(self, folder: Path, models: Path | None, seed: int) -> None:
        self.folder, self.chance = folder, random.Random(seed)
        self.workspace = new_workspace(folder / "workspace", models)
        self.acknowledged: dict[str, int] = {}  # each decision's uid, and its passage
        self.faults: list[str] = []
        self.struck: Counter[str] = Counter()  # kills that found the work unfinished
        self._files, self._passage_ids = itertools.count(), itertools.count(1)
        self._address = ""
        start(self.workspace, "import", self._next_file()).wait()

    def _next_file(self) -> Path:
        first = next(self._files) * _SENTENCES
        return write_sentences(self.folder / f"{first}.jsonl", range(first, first + _SENTENCES))

    def _pause(self, longest: float) -> None:
        time.sleep(self.chance.uniform(0, longest))

    def _ask(self, path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with urllib.request.urlopen(self._address + path, data, timeout=120) as answer:
            return bytes(answer.read())

    def _answers(self) -> bool:
        with suppress(*_CUT_OFF):
            return bool(self._ask("/_stcore/health"))
        return False

    @contextmanager
    def _app(self) -> Iterator[psutil.Process]:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self._address = f"http://127.0.0.1:{port}"
        with start(self.workspace, "serve", "--port", port) as app:
            try:
                yield psutil.Process(app.pid)
            finally:
                app.kill()

    def _review(self) -> None:
        """Save one decision after another, as the editor does, until the app is gone."""
        while True:
            own = passages.c.id == next(self._passage_ids)
            with self.workspace.reading() as connection:
                (state,) = states_where(connection, Task.EVENTS, own)
            labels = [one.to_json() for one in labels_of(state.text)[0]]
            decision = {"uid": (uid := uuid.uuid4().hex), "action": "review", "task": "events"}
            said = {"passage": state.id, "text": state.text, "labels": labels, "covers": ["收购"]}
            try:
                answer = self._ask("/finsieve/review/save", {"decisions": [decision | said]})
            except _CUT_OFF:
                return
            if fault := json.loads(answer)["outcomes"][0]["fault"]:
                self.faults.append(f"a save was refused: {fault}")
            else:
                self.acknowledged[uid] = state.id

    @contextmanager
    def _reviewing(self) -> Iterator[psutil.Process]:
        reviewer, before = threading.Thread(target=self._review), len(self.acknowledged)
        with self._app() as app:
            wait_until(self._answers)
            reviewer.start()
            wait_until(lambda: len(self.acknowledged) > before, 60)
            yield app
        reviewer.join()

    def _loading(self) -> bool:
        return any(self.workspace.incoming.glob("*.jsonl"))

    def app_in_review(self) -> bool:
        with self._reviewing():
            self._pause(0.5)
        return True

    def trainer_in_review(self) -> bool:
        with self._reviewing() as app:
            wait_until(app.children)
            self._pause(3)
            app.children()[0].kill()
            before = len(self.acknowledged)
            wait_until(lambda: len(self.acknowledged) > before, 60)
        return True

    def command_in_import(self, longest: float = 0.3) -> bool:
        with start(self.workspace, "import", self._next_file()) as command:
            wait_until(lambda: self._loading() or command.poll() is not None)
            self._pause(longest)
            command.kill()
        return self._loading()

    def app_in_import(self) -> bool:
        """The app is killed as it takes up an import whose command was killed."""
        self.command_in_import(0.05)
        stored = list_imports(self.workspace)
        with self._app():
            wait_until(lambda: list_imports(self.workspace) != stored or not self._loading())
            self._pause(0.1)
        return self._loading()

    def command_in_export(self) -> bool:
        (output := self.folder / "out.jsonl").write_text("old\n")
        drafts = set(self.folder.glob(".out.*.part"))
        with start(self.workspace, "export", "--format", "ccks", "-o", output) as command:
            wait_until(
                lambda: set(self.folder.glob(".out.*.part")) - drafts or command.poll() is not None
            )
            self._pause(0.2)
            command.kill()
        lines = output.read_bytes().count(b"\n")
        if lines not in (1, _SENTENCES * len(list_imports(self.workspace))):
            self.faults.append(f"an export was cut off after {lines} lines")
        return lines == 1

    def app_in_export(self) -> bool:
        def download() -> None:
            with suppress(*_CUT_OFF):
                self._ask("/finsieve/export?format=xlsx&include=all")

        before = set(self.workspace.cache.glob("export-*"))
        downloader = threading.Thread(target=download)
        with self._reviewing():
            downloader.start()
            wait_until(lambda: set(self.workspace.cache.glob("export-*")) - before, 60)
            self._pause(0.2)
            unfinished = downloader.is_alive()
        downloader.join()
        return unfinished

    def check(self) -> None:
        open_workspace(self.workspace.folder).engine.dispose()
        with self.workspace.reading() as connection:
            if (found := connection.exec_driver_sql("PRAGMA integrity_check").scalar()) != "ok":
                self.faults.append(f"integrity check: {found}")
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                self.faults.append("a row has lost its owner")
            rows = connection.execute(select(decisions).join_from(standings, decisions))
            standing = {row.uid: row.passage_id for row in rows if len(row.labels) == 1}
        if lost := self.acknowledged.items() - standing.items():
            self.faults.append(f"{len(lost)} acknowledged decisions are lost")
        for one in list_imports(self.workspace):
            if (one.finished, one.documents, one.passages) != (True, _SENTENCES, _SENTENCES):
                self.faults.append(f"half an import: {one}")
        if left := [
            *self.workspace.incoming.glob("*.part"),
            *self.workspace.incoming.glob("*.jsonl"),
        ]:
            self.faults.append(f"left behind: {left}")


KILLS: list[Callable[[Trial], bool]] = [
    Trial.app_in_review,
    Trial.command_in_import,
    Trial.trainer_in_review,
    Trial.command_in_export,
    Trial.app_in_import,
    Trial.app_in_export,
]


def run(folder: Path, kills: int, models: Path | None = None, seed: int = 0) -> Trial:
    trial = Trial(folder, models, seed)
    for kill in itertools.islice(itertools.cycle(KILLS), kills):
        trial.struck[kill.__name__] += kill(trial)
        trial.check()
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=100)
    parser.add_argument("--models", type=Path, help="events/ and numerals/, for the starters")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = run(Path(folder), options.kills, options.models, options.seed)
        imports = len(list_imports(trial.workspace))
    print(f"{options.kills} kills; those that struck unfinished work: {dict(trial.struck)}")
    print(f"{len(trial.acknowledged)} acknowledged decisions, {imports} imports")
    print(f"{len(trial.faults)} faults", *trial.faults, sep="\n")
    sys.exit(bool(trial.faults))


if __name__ == "__main__":
    main()
