"""Invented input of any size, and the product run on it as real processes."""

import json
import os
import random
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.commands import COMMAND
from core.labels import Argument, Event, Numeral, Task
from core.spans import Span
from db.models import activate_in, register
from db.opening import open_workspace
from db.workspace import Workspace

_NAMES = [head + tail for head in ("青岚", "白鹭", "云杉", "松澜") for tail in ("科技", "精密")]


def sentence(number: int) -> str:
    """About as long as a FewFC sentence, with one event and four numerals."""
    chance = random.Random(number)
    buyer, target = chance.sample(_NAMES, 2)
    return (
        f"{buyer}收购{target}，金额{chance.randint(100, 999)}万元，交易完成后将持有其"
        f"{chance.randint(10, 99)}%的股权，公司董事会认为本次交易有助于完善产业布局，"
        f"预计于{chance.randint(2020, 2029)}年完成交割（公告编号{number:07}）。"
    )


def labels_of(text: str) -> tuple[list[Event], list[Numeral]]:
    """What a model would suggest for a `sentence`."""
    arguments = (("sub-org", 0, 4), ("obj-org", 6, 10), ("money", 13, 18), ("proportion", 28, 31))
    event = Event(
        "收购", Span(4, 6), tuple(Argument(r, Span(a, b), 0.9) for r, a, b in arguments), 0.9
    )
    categories = ("money", "absolute", "date", "None")
    numerals = [
        Numeral(Span(*found.span()), category, category == "date", 0.9)
        for found, category in zip(re.finditer(r"\d+", text), categories, strict=True)
    ]
    return [event], numerals


def write_sentences(path: Path, numbers: range) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number in numbers:
            record = {"id": f"s{number}", "content": sentence(number)}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return path


def new_workspace(folder: Path, models: Path | None) -> Workspace:
    """With the starters active, or else the models in `models`/events and `models`/numerals."""
    workspace = open_workspace(folder)
    for task in Task:
        if models:
            shutil.copytree(models / task, workspace.models / task)
            with workspace.writing() as connection:
                activate_in(connection, register(connection, task, "quick", task, {}))
    return workspace


def start(workspace: Workspace, *arguments: object) -> "subprocess.Popen[bytes]":
    with (workspace.logs / "benchmark.log").open("ab") as log:
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments), "--workspace", str(workspace.folder)],
            env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
            stdout=log,
            stderr=log,
        )


def wait_until(condition: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.01)
