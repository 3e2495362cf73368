"""Time and memory to read a large file, without storing it.

python -m benchmarks.reading [SENTENCES] [ccks|labelled|csv]
"""

import csv
import itertools
import json
import resource
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.data import DATA
from core.formats.reading import read_documents
from core.formats.source import Reading, Source
from core.schema import starter_schema


def write_sentences(path: Path, count: int, kind: str) -> None:
    """FewFC's training sentences, over and over, each with an id of its own."""
    lines = (DATA / "fewfc" / "train_base.jsonl").read_bytes().splitlines()
    records = itertools.islice(itertools.cycle(map(json.loads, lines)), count)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        if kind == "csv":
            table.writerow(["代码", "正文"])
        for number, record in enumerate(records):
            if kind == "csv":
                table.writerow([number, record["content"]])
            else:
                kept = record if kind == "labelled" else {"content": record["content"]}
                file.write(json.dumps(kept | {"id": f"s{number}"}, ensure_ascii=False) + "\n")


def main(count: str = "260000", kind: str = "ccks") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("sentences.csv" if kind == "csv" else "sentences.jsonl")
        write_sentences(path, int(count), kind)
        start, cpu_start = time.perf_counter(), time.process_time()
        documents = read_documents(Source.at(path), Reading(starter_schema()))
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"{kind}: {len(documents):,} documents, {path.stat().st_size / 2**20:.0f} MB, read in"
            f" {seconds:.1f} s ({cpu:.1f} s of CPU), peak {peak:.0f} MB"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
