"""Time the queries behind the queues, bulk accept and Explore.

python -m benchmarks.queries FOLDER [PASSAGES]

A large workspace is built in FOLDER, unless it holds one already.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.large_workspace import build
from core.labels import Task
from db import bulk
from db.exploring import Findings, Search
from db.exporting import export
from db.filters import Filter, source_names
from db.found_records import Records
from db.indexing import catch_up
from db.opening import open_workspace
from db.queues import Queue, next_passages, remaining
from db.regrouping import catch_up_records
from db.review_progress import acceptance_by_model, labelled_by_day
from db.summary import has_passages, summarise

_FILTERS = {
    "events": Filter(),
    "one type": Filter(types=frozenset({"收购"})),
    "unknown type": Filter(types=frozenset({"判决"})),
    "rare words": Filter(text="青白科技 收购"),
    "column": Filter(column="行业", value="医药"),
    "numerals": Filter(Task.NUMERALS),
    "claims": Filter(Task.NUMERALS, claims_only=True),
}


def _report(title: str, **queries: Callable[[], object]) -> None:
    figures = []
    for name, query in queries.items():
        start = time.process_time()
        query()
        figures.append(f"{name} {1000 * (time.process_time() - start):.0f}")
    print(f"{title}: {', '.join(figures)}")


def main(folder: Path, passages: int) -> None:
    workspace = open_workspace(folder)
    if not has_passages(workspace):
        build(folder, passages)
    print("Milliseconds of CPU time")
    for task in Task:
        catch_up(workspace, task)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "records.csv"
        _report(
            "records",
            grouping=partial(catch_up_records, workspace),
            export=partial(export, workspace, "records-csv", path, with_suggestions=True),
        )
    for title, narrowed in _FILTERS.items():
        heads = {q.value: partial(next_passages, workspace, narrowed, q, limit=20) for q in Queue}
        _report(f"{title}, next 20", **heads)
        counts = {q.value: partial(remaining, workspace, narrowed, q) for q in Queue}
        _report(f"{title}, remaining", **counts)
        found = Findings(workspace, Search(narrowed))
        _report(
            f"{title}, pages",
            count=found.count,
            table=partial(found.rows, 200),
            types=found.by_kind,
            amounts=found.amounts,
            months=found.by_month,
            claims=found.claims,
            bulk=partial(bulk.preview, workspace, narrowed, 0.9),
        )
        if narrowed.task is Task.EVENTS:
            records = Records(workspace, Search(narrowed))
            _report(
                f"{title}, records",
                count=records.count,
                table=partial(records.rows, 200),
                types=records.by_kind,
                amounts=records.amounts,
                months=records.by_month,
            )
    _report(
        "unfiltered",
        sources=partial(source_names, workspace),
        summary=partial(summarise, workspace),
        days=partial(labelled_by_day, workspace, Task.EVENTS),
        acceptance=partial(acceptance_by_model, workspace, Task.EVENTS),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
