"""The records that `extract` makes of the public filings, against the rows that were expected.

corpus/filing-records.csv is model-labelled. It holds no text: a party is the digests of its names.
A row without a stage is a real but minor event, which is neither asked for nor counted as wrong.
"""

import csv
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.commands import finsieve
from benchmarks.data import CORPUS, DATA
from core.folding import text_hash
from core.formats.reading import read_documents
from core.formats.source import Reading, Source
from core.records.wording import wording
from core.schema import starter_schema


class Row(NamedTuple):
    document: int
    type: str
    stage: str
    values: set[str]
    parties: list[set[str]]


def digest(name: str) -> str:
    return f"{text_hash(name):016x}"[-8:]


def expected_rows(file: str) -> list[Row]:
    with (CORPUS / "filing-records.csv").open(encoding="utf-8", newline="") as lines:
        return [
            Row(
                *(int(row["document"]), row["type"], row["stage"], set(row["values"].split())),
                [set(party.split("/")) for party in row["parties"].split()],
            )
            for row in csv.DictReader(lines)
            if row["file"] == file
        ]


def produced_rows(path: Path, folder: Path) -> list[Row]:
    documents = read_documents(Source.at(path), Reading(starter_schema()))
    numbers = {document.id: number for number, document in enumerate(documents, 1)}
    output = folder / "records.csv"
    finsieve(folder / "workspace", "extract", path, "--format", "records-csv", "-o", output)

    def cells(row: dict[str, str], kind: str) -> set[str]:
        own = (cell for name, cell in row.items() if name.endswith(kind))
        return {part for cell in own for part in cell.split("; ") if part}

    with output.open(encoding="utf-8-sig", newline="") as lines:
        return [
            Row(
                *(numbers[row["id"]], row["event_type"], row["stage"], cells(row, " value")),
                [{digest(name)} for name in cells(row, " name")],
            )
            for row in csv.DictReader(lines)
        ]


def _has_parties(row: Row, other: Row) -> bool:
    return all(any(party & own for own in row.parties) for party in other.parties)


def is_right(row: Row, expected: Row) -> bool:
    same = row[:3] == expected[:3] and expected.values <= row.values
    return same and _has_parties(row, expected)


def is_about(row: Row, expected: Row) -> bool:
    """The same event, though its stage, a value or a party may be wrong or missing."""
    kin = wording(row.type).family == wording(expected.type).family
    named = _has_parties(row, expected) or (bool(row.parties) and _has_parties(expected, row))
    return row.document == expected.document and kin and named


def tally(produced: list[Row], expected: list[Row]) -> Counter[str]:
    """Each produced row is one of: found, faulty (a miss too), minor, duplicate or wrong."""
    wanted = [one for one in expected if one.stage]
    counts = Counter(expected=len(wanted), produced=len(produced))
    rows, unclaimed = list(produced), [*wanted, *(one for one in expected if not one.stage)]
    for fits in (is_right, is_about):
        for one in list(unclaimed):
            if row := next((row for row in rows if fits(row, one)), None):
                counts["found" if fits is is_right else "faulty" if one.stage else "minor"] += 1
                rows.remove(row)
                unclaimed.remove(one)
    repeats = Counter(
        next((index for index, one in enumerate(expected) if is_about(row, one)), None)
        for row in rows
    )
    counts["wrong"] = repeats.pop(None, 0)
    counts["duplicates"], counts["most of one event"] = (
        repeats.total(),
        max(repeats.values(), default=0),
    )
    return counts


def main() -> None:
    names = ("expected", "produced", "found", "faulty", "minor", "duplicates", "wrong")
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted((DATA / "filings").iterdir()):
            counts = tally(produced_rows(path, Path(folder)), expected_rows(path.name))
            most = max(total["most of one event"], counts["most of one event"])
            total.update(counts)
            total["most of one event"] = most
            print(f"{path.name:<16}", *(f"{name} {counts[name]:>2} " for name in names))
    print(f"{'all':<16}", *(f"{name} {total[name]:>2} " for name in names))
    print(f"Found {total['found'] / total['expected']:.0%} of the expected rows.")
    print(f"Most duplicates of one event: {total['most of one event']}.")


if __name__ == "__main__":
    main()
