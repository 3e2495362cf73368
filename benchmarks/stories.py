"""The records that `extract` makes of invented news and announcements, against the expected rows.

python -m benchmarks.stories [FILE...]

The stories of corpus/stories-*.txt are parted by empty lines. A line "@ name" is the company
column. A line "> type stage slot=value…" is an expected row, and "> type ?" a minor event that is
neither asked for nor counted as wrong. The rows are model-labelled.
"""

import csv
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.commands import finsieve
from benchmarks.data import CORPUS
from core.records.wording import FIGURES, wording
from core.schema import starter_schema

Row = dict[str, str]  # type, stage, and a name or a value for each slot


class Story(NamedTuple):
    text: str
    company: str
    rows: list[Row]


def expected_row(line: str) -> Row:
    kind, stage, *slots = line.split()
    return {"type": kind, "stage": stage} | dict(slot.split("=") for slot in slots)


def stories_in(path: Path) -> Iterator[Story]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n")[1:]:
        lines = block.split("\n")
        yield Story(
            "\n".join(line for line in lines if line[0] not in "@>"),
            "".join(line[2:] for line in lines if line[0] == "@"),
            [expected_row(line[2:]) for line in lines if line[0] == ">"],
        )


def by_slot(cells: dict[str, str]) -> Row:
    """Of a row of `records-csv`."""
    kind = cells["event_type"]
    row = {"type": kind, "stage": cells["stage"]}
    for role in starter_schema().by_key[kind].roles:
        if read := cells.get(f"{role.key} name") or cells.get(f"{role.key} value"):
            slot = wording(kind).slot(role.key)
            row[slot] = f"{row[slot]}; {read}" if slot in row else read
    return row


def _agrees(row: Row, expected: Row, slot: str) -> bool:
    exact = slot in ("type", "stage", *FIGURES)
    return row.get(slot) == expected[slot] if exact else expected[slot] in row.get(slot, "")


def tally(produced: Sequence[Row], expected: Sequence[Row]) -> Counter[str]:
    """Each produced row is one of: found, faulty (the right event, with a fault), minor, extra."""
    rows, wanted = list(produced), [one for one in expected if one["stage"] != "?"]
    counts = Counter(expected=len(wanted), produced=len(rows))
    pairs = [
        (sum(not _agrees(row, one, slot) for slot in one), row, one)
        for row in rows
        for one in wanted
        if wording(row["type"]).family == wording(one["type"]).family
    ]
    for faults, row, one in sorted(pairs, key=lambda pair: pair[0]):
        if row in rows and one in wanted:
            counts["faulty" if faults else "found"] += 1
            rows.remove(row)
            wanted.remove(one)
    minor = {one["type"] for one in expected if one["stage"] == "?"}
    return counts + Counter("minor" if row["type"] in minor else "extra" for row in rows)


def write_stories(stories: Sequence[Story], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ((number, one.company, one.text) for number, one in enumerate(stories))
        csv.writer(file).writerows([("id", "company", "content"), *rows])


def rows_by_story(path: Path, count: int) -> list[list[Row]]:
    produced: list[list[Row]] = [[] for _ in range(count)]
    with path.open(encoding="utf-8-sig", newline="") as lines:
        for cells in csv.DictReader(lines):
            produced[int(cells["id"])].append(by_slot(cells))
    return produced


def main(paths: Sequence[Path]) -> None:
    names = ("expected", "produced", "found", "faulty", "minor", "extra")
    for path in paths:
        stories = list(stories_in(path))
        with tempfile.TemporaryDirectory() as name:
            given, output = Path(name) / "stories.csv", Path(name) / "records.csv"
            write_stories(stories, given)
            command = ("extract", given, "--format", "records-csv", "-o", output)
            finsieve(Path(name) / "workspace", *command)
            produced = rows_by_story(output, len(stories))
        counts = sum(map(tally, produced, (one.rows for one in stories)), Counter[str]())
        print(f"{path.name:<14}", *(f"{name} {counts[name]:>2} " for name in names))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sorted(CORPUS.glob("stories-*.txt")))
