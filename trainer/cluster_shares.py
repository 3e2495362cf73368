"""What a Ray worker is given: its share of a node, and the files that its node lacks."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from core.models.manifest import Design, EncoderSpec
from core.storage import drafted


class Share(NamedTuple):
    cpus: int
    gpus: int
    copies: int  # how many such shares the cluster holds

    def keep_to(self) -> None:
        """Ray only counts a worker's share. The worker has to stay within it."""
        os.environ["FINSIEVE_THREADS"] = str(self.cpus)
        if not self.gpus:
            os.environ["CUDA_VISIBLE_DEVICES"] = ""


def share_of(nodes: Sequence[Mapping[str, float]], most_cpus: int) -> Share:
    """A GPU each if there are any. Else the largest group of CPUs that leaves none unused."""
    sizes = [(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes]
    if cards := [(cpus, gpus) for cpus, gpus in sizes if 0 < gpus <= cpus]:
        group = min(most_cpus, *(cpus // gpus for cpus, gpus in cards))
        return Share(group, 1, sum(gpus for _, gpus in cards))
    group = next(n for n in range(most_cpus, 0, -1) if not any(cpus % n for cpus, _ in sizes))
    return Share(group, 0, max(sum(cpus for cpus, _ in sizes) // group, 1))


def live_nodes() -> list[dict[str, float]]:
    import ray

    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    return [node["Resources"] for node in nodes if node["Alive"]]


@cache
def _stored(file: Path) -> Any:
    import ray

    return ray.put(file.read_bytes())


class Parcel:
    """Files in Ray's object store. Within `opened`, the names given out here lead to them."""

    def __init__(self) -> None:
        self._files: dict[str, Any] = {}

    def add(self, path: Path, *, whole: bool = False) -> str:
        """A file, or a folder's files. Unless `whole`, no deeper ones, such as a clone's .git."""
        name = hashlib.sha256(bytes(path)).hexdigest()[:16]
        for file in filter(Path.is_file, (path, *path.glob("**/*" if whole else "*"))):
            self._files[(name / file.relative_to(path)).as_posix()] = _stored(file)
        return name

    def encoder(self, spec: EncoderSpec) -> EncoderSpec:
        """An encoder from the hub stays as it is: each node keeps its own download."""
        folder = Path(spec.name)
        return replace(spec, name=self.add(folder, whole=spec.tuned)) if folder.is_dir() else spec

    def design(self, design: Design) -> Design:
        folder = Path(design.syntax)
        return replace(design, syntax=self.add(folder)) if folder.is_absolute() else design

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Work in a folder that holds the files. It is removed after, or by the next parcel."""
        import ray

        with drafted(Path(tempfile.gettempdir()) / "finsieve-parcel") as folder:
            folder.mkdir(mode=0o700)
            for name, stored in self._files.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(ray.get(stored))
            with chdir(folder):
                yield
