"""Signed-in reviewers at work together, through the editor's routes, while a real retrain runs.

python -m benchmarks.team [--postgres URL]
"""

import argparse
import random
import sys
import tempfile
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sqlalchemy import select

from benchmarks.browsing import free_port, serving, spread
from benchmarks.databases import put_on, scratch_database
from benchmarks.large_workspace import build
from benchmarks.processes import new_workspace, wait_until
from benchmarks.signing_in import Visitor, enrol, provider, write_team
from core.labels import Task
from db import jobs
from db.event_types import load_schema
from db.settings import change_settings
from db.tables import decisions
from db.workspace import Workspace

Json = dict[str, Any]

# As in pages/editor/queue.js.
_LOW, _FRESH_SECONDS = 10, 10
_QUEUE = {"filter": {"task": Task.EVENTS}, "queue": "informative"}
_RESENT = 0.1  # the share of saves that are sent twice at once, as after a lost answer


class Reviewer:
    """Asks what the editor asks: saves, and beside them more passages and their count."""

    def __init__(self, visitor: Visitor, covers: list[str]) -> None:
        self.visitor, self._covers = visitor, covers
        self.saved: dict[str, int] = {}  # passages, by the uid of their decision
        self.refused: list[str] = []
        self.times: dict[str, list[float]] = defaultdict(list)
        self._chance, self._tab = random.Random(visitor.email), uuid.uuid4().hex
        self._ahead: list[Json] = []
        self._taken: list[int] = []
        self._counted = -float(_FRESH_SECONDS)

    def _ask(self, route: str, **question: Any) -> Json:
        began = time.perf_counter()
        answer: Json = self.visitor.ask(route, **question).raise_for_status().json()
        self.times[route].append(1000 * (time.perf_counter() - began))
        return answer

    def _refresh(self) -> None:
        answer = self._ask("next", **_QUEUE, tab=self._tab, exclude=self._taken[-1:])
        self._ahead = answer["passages"]
        if time.monotonic() - self._counted > _FRESH_SECONDS:
            self._counted = time.monotonic()
            self._ask("remaining", **_QUEUE)

    def _waiting(self) -> list[Json]:
        return [one for one in self._ahead if one["id"] not in self._taken]

    def _accept(self, passage: Json, beside: ThreadPoolExecutor) -> None:
        start, end = (at - passage["window"][0] for at in passage["span"])
        decision = {name: passage[name] for name in ("task", "decision_id", "model_version_id")}
        decision |= {"uid": uuid.uuid4().hex, "action": "review", "passage": passage["id"]}
        decision |= {"text": passage["text"][start:end], "covers": self._covers}
        decision |= {"suggested": passage["labels"], "labels": passage["labels"]}
        twice = self._chance.random() < _RESENT
        copy = beside.submit(self._ask, "save", decisions=[decision]) if twice else None
        answers = [self._ask("save", decisions=[decision]), *([copy.result()] if copy else [])]
        faults = [fault for one in answers if (fault := one["outcomes"][0]["fault"])]
        self.refused += faults
        if not faults:
            self.saved[decision["uid"]] = passage["id"]

    def work(self, seconds: float, pause: float) -> None:
        until = time.monotonic() + seconds
        # All begin at once, but tabs do not keep time with each other afterwards.
        refreshed = time.monotonic() - self._chance.uniform(0, _FRESH_SECONDS)
        with ThreadPoolExecutor(2) as beside:
            fetching: Future[None] = beside.submit(self._refresh)
            while time.monotonic() < until:
                if not (waiting := self._waiting()):
                    fetching.result()
                self._taken += [one["id"] for one in waiting[:1]]
                stale = time.monotonic() - refreshed > _FRESH_SECONDS
                if fetching.done() and (stale or len(self._waiting()) < _LOW):
                    fetching.result()
                    fetching, refreshed = beside.submit(self._refresh), time.monotonic()
                for passage in waiting[:1]:
                    time.sleep(self._chance.uniform(0, 2 * pause))
                    self._accept(passage, beside)
            fetching.result()


def faults_of(workspace: Workspace, reviewers: list[Reviewer]) -> dict[str, int]:
    """What was acknowledged, against what is stored."""
    query = select(decisions).where(decisions.c.uid.is_not(None))
    with workspace.reading() as connection:
        rows = connection.execute(query).all()
    stored = Counter((row.uid, row.passage_id, row.author) for row in rows)
    made = Counter((*saved, one.visitor.email) for one in reviewers for saved in one.saved.items())
    # A second opinion is the only reason for two decisions on a passage.
    firsts = Counter(row.passage_id for row in rows if len(row.opinions) < 2)
    return {
        "lost": (made - stored).total(),
        "doubled": (stored - made).total() + firsts.total() - len(firsts),
        "refused": sum(len(one.refused) for one in reviewers),
    }


def measure(
    workspace: Workspace, address: str, emails: list[str], options: argparse.Namespace
) -> bool:
    covers = sorted(load_schema(workspace).kinds(Task.EVENTS))
    reviewers = [Reviewer(Visitor(address).sign_in(email), covers) for email in emails]
    job = jobs.request_training(workspace, Task.EVENTS)
    wait_until(lambda: (one := jobs.get_job(workspace, job)).fraction or not one.is_open, 600)
    with ThreadPoolExecutor(len(reviewers)) as pool:
        list(pool.map(lambda one: one.work(options.seconds, options.pause), reviewers))
    running, faults = jobs.get_job(workspace, job).is_open, faults_of(workspace, reviewers)
    count = sum(len(one.saved) for one in reviewers)
    print(f"{workspace.engine.name}, {options.passages:,} passages, {len(reviewers)} reviewers")
    print(f"  the retrain {'ran throughout' if running else 'ENDED EARLY'}")
    print(f"  {count} decisions in {options.seconds:g} s:", end=" ")
    print(", ".join(f"{number} {name}" for name, number in faults.items()))
    for route in ("save", "next", "remaining"):
        print(f"  {route}: {spread([ms for one in reviewers for ms in one.times[route]])}")
    return not any(faults.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=int, nargs="?", default=20_000)
    parser.add_argument("--postgres", metavar="URL", help="a server, in place of SQLite")
    parser.add_argument("--reviewers", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--pause", type=float, default=1, help="mean seconds between decisions")
    parser.add_argument("--double-review", type=int, default=20, metavar="PERCENT")
    parser.add_argument(
        "--models", type=Path, help="events/ and numerals/ in place of the starters"
    )
    options = parser.parse_args()
    emails = [f"reviewer{number}@example.com" for number in range(options.reviewers)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "workspace"
        if options.postgres:
            put_on(stack.enter_context(scratch_database(options.postgres)), folder)
        workspace = build(new_workspace(folder, options.models).folder, options.passages)
        change_settings(workspace, double_review=options.double_review)
        issuer, port = stack.enter_context(provider()), free_port()
        for email in emails:
            enrol(issuer, email)
        write_team(folder, f"http://127.0.0.1:{port}", issuer, emails[:1], emails[1:])
        sound = measure(workspace, stack.enter_context(serving(workspace, port)), emails, options)
    sys.exit(not sound)


if __name__ == "__main__":
    main()
