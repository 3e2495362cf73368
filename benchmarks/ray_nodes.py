"""A Ray cluster of two nodes with one CPU each, on loopback.

As a program it prints its address, kills its second node when it reads a line, and stops when
standard input closes.
"""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import psutil

from benchmarks.data import ROOT
from trainer.cluster_driver import SETTINGS, without_dashboard

# By default Ray's workers give way to all else, and on a busy machine hardly run.
EQUAL_PRIORITY = {"RAY_worker_niceness": "0"}


class Nodes(NamedTuple):
    address: str
    token: dict[str, str]  # the variables that a command needs to be let in
    process: "subprocess.Popen[str]"

    def kill_second(self) -> None:
        print(file=self.process.stdin, flush=True)


@contextmanager
def two_nodes(environment: Mapping[str, str]) -> Iterator[Nodes]:
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=ROOT,
        env={**environment, **token},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout
        yield Nodes(process.stdout.readline().strip(), token, process)


def titled(parent: int, title: str) -> list[psutil.Process]:
    """The processes under `parent` whose command line holds `title`."""
    found = []
    for process in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.Error):
            found += [process] * (title in " ".join(process.cmdline()))
    return found


def predicting(parent: int) -> list[psutil.Process]:
    """The workers that are in the middle of a chunk, by the titles that Ray gives them on Linux."""
    return titled(parent, "(_Copy)).submit")


def main() -> None:
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder:
        os.environ |= SETTINGS | EQUAL_PRIORITY | {"RAY_TMPDIR": folder}
        from ray.cluster_utils import Cluster

        node: dict[str, Any] = {"num_cpus": 1, "resources": {"TPU": 0}}
        with without_dashboard():
            cluster = Cluster(initialize_head=True, head_node_args=node)
        second = cluster.add_node(**node)
        print(cluster.address, flush=True)
        for _ in sys.stdin:
            cluster.remove_node(second, allow_graceful=False)
        cluster.shutdown()  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    main()
