"""`finsieve extract` in one process and on a Ray cluster of two nodes, whole and with a kill.

Both nodes are on this machine, with one CPU each, and the one process is held to two. So this
measures what Ray costs, not how it scales. The sentences are invented.
"""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.commands import finsieve
from benchmarks.processes import new_workspace, write_sentences
from benchmarks.ray_nodes import Nodes, predicting, two_nodes

_CORES = 2


def extract(folder: Path, size: int, *options: str) -> tuple[float, bytes]:
    """The seconds, and the result with every label's confidence."""
    file = write_sentences(folder / "sentences.jsonl", range(size))
    command = ("extract", file, "--format", "events-csv", "-o", folder / "out", *options)
    return finsieve(folder / "workspace", *command).seconds, (folder / "out").read_bytes()


def measure(name: str, folder: Path, size: int, *options: str) -> bytes:
    extract(folder, 1, *options)  # which may compile the model
    start, _ = extract(folder, 1, *options)
    seconds, result = extract(folder, size, *options)
    print(
        f"{name:<20}{seconds:6.1f} s, of which {start:4.1f} to start;"
        f" then {size / (seconds - start) / _CORES:5.1f} sentences a second on each core",
        flush=True,
    )
    return result


def with_a_kill(folder: Path, size: int, nodes: Nodes) -> bytes:
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(extract, folder, size, "--ray", nodes.address)
        while len(busy := predicting(nodes.process.pid)) < 2:
            if running.done():
                sys.exit("The run ended before both nodes were at work. Give more sentences.")
            time.sleep(0.2)
        time.sleep(2)
        busy[0].kill()
        seconds, result = running.result()
    print(f"{'Ray, a worker killed':<20}{seconds:6.1f} s")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=500)
    parser.add_argument("--models", type=Path, help="events/ and numerals/, for the starters")
    options = parser.parse_args()
    os.environ |= {"FINSIEVE_THREADS": str(_CORES), "CUDA_VISIBLE_DEVICES": ""}
    with tempfile.TemporaryDirectory() as name:
        folder, size = Path(name), options.size
        new_workspace(folder / "workspace", options.models)
        alone = measure("one process", folder, size)
        with two_nodes(os.environ) as nodes:
            os.environ |= nodes.token
            whole = measure("Ray", folder, size, "--ray", nodes.address)
            killed = with_a_kill(folder, size, nodes)
    if not alone == whole == killed:
        sys.exit("The results differ.")
    print(f"All three results are the same {len(alone.splitlines())} lines, byte for byte.")


if __name__ == "__main__":
    main()
