"""How long the one-click retrain takes, from a cold feature cache to activation."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from benchmarks.commands import finsieve
from benchmarks.data import TRAIN, fewfc_path
from core.labels import Task
from db.jobs import last_training
from db.workspace import Workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=int, nargs="?", default=500, help="up to 7185")
    count = parser.parse_args().passages
    lines = [(n, line) for n in TRAIN for line in fewfc_path(n).read_bytes().splitlines(True)]
    chosen = random.Random(0).sample(lines, count)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name in TRAIN:
            (folder / f"{name}.jsonl").write_bytes(b"".join(t for n, t in chosen if n == name))
        workspace = folder / "workspace"
        finsieve(workspace, "import", *folder.glob("*.jsonl"))
        finsieve(workspace, "suggest")  # as a reviewer's workspace would have had
        finsieve(workspace, "train", "events", "--recipe", "quick", "--activate")
        report = json.loads(finsieve(workspace, "models", "show", 3).output)
        job = last_training(Workspace(workspace), Task.EVENTS)
    assert job and job.finished_at
    print(f"{count} passages: {(job.finished_at - job.created_at).total_seconds():.0f} s")
    print({key: report.get(key) for key in ("data", "outcome", "held_out", "old", "new")})


if __name__ == "__main__":
    main()
