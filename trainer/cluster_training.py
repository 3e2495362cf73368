"""Train the members of an ensemble side by side, each as a Ray task."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from core.labels import Example
from core.messages import FinSieveError, Message
from core.models.manifest import EncoderSpec, ModelFolder
from trainer.cluster import run_on
from trainer.cluster_shares import Parcel, Share, live_nodes, share_of
from trainer.runs import Run, Seat

_MOST_CPUS = 8  # the training loop fills no more
_REPORT_SECONDS = 0.5


class _Trained(NamedTuple):
    encoder: EncoderSpec
    files: dict[str, bytes]  # by their paths in the model's folder


# From a member, by its index: the share of its steps that are done, an epoch's point, or its end.
_News = tuple[int, float | dict[str, float] | _Trained]


def train_on(
    address: str,
    run: Run,
    seats: Mapping[int, Seat],
    examples: Sequence[Example],
    model: ModelFolder,
    *,
    advanced: Callable[[float], None],
    on_epoch: Callable[[dict[str, float]], None],
    on_member: Callable[[int, EncoderSpec], None],
) -> None:
    """Put each member's files in `model`. `advanced` gets how many members' worth is done."""
    done, plotted = dict.fromkeys(seats, 0.0), set()
    work = partial(_train_all, run, seats, examples)
    with closing(run_on(address, work, lambda: advanced(sum(done.values())))) as reports:
        for index, news in reports:
            if isinstance(news, float):
                done[index] = news
            elif isinstance(news, _Trained):
                for name, content in news.files.items():
                    (model.path / name).parent.mkdir(exist_ok=True)
                    (model.path / name).write_bytes(content)
                tuned = replace(news.encoder, name=str(model.path / news.encoder.folder_name))
                on_member(index, tuned if run.recipe.fine_tune else seats[index].encoder)
            elif (index, news["epoch"]) not in plotted:  # a member that is retried starts again
                plotted.add((index, news["epoch"]))
                on_epoch(news)


def _train_all(
    run: Run, seats: Mapping[int, Seat], examples: Sequence[Example]
) -> Iterator[_News | Message]:
    import ray
    from ray.util.queue import Queue

    nodes = live_nodes()
    cpus_each = int(sum(node.get("CPU", 0) for node in nodes)) // len(seats)
    share = share_of(nodes, min(max(cpus_each, 1), _MOST_CPUS))
    # A worker serves one member, since torch and Accelerate keep settings for the whole process.
    task = ray.remote(num_cpus=share.cpus, num_gpus=share.gpus, max_calls=1)(_train_one)
    # The queue stays on this node, so that it outlives any other.
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    queue = Queue(actor_options={"num_cpus": 0, "label_selector": here})
    lesson, running = ray.put((run, examples)), []
    for index, seat in seats.items():
        parcel = Parcel()
        shipped = seat._replace(
            encoder=parcel.encoder(seat.encoder),
            design=parcel.design(seat.design),
            heads=seat.heads and Path(parcel.add(seat.heads)),
        )
        running.append(task.remote(lesson, index, shipped, parcel, share, queue))
    while running:
        ended, running = ray.wait(running, timeout=_REPORT_SECONDS)
        yield from queue.get_nowait_batch(queue.qsize())
        yield from ray.get(ended)


def _train_one(
    lesson: tuple[Run, Sequence[Example]],
    index: int,
    seat: Seat,
    parcel: Parcel,
    share: Share,
    queue: Any,
) -> _News | Message:
    share.keep_to()
    from trainer.training import Training

    (run, examples), reported = lesson, 0.0

    def after_step(done: int, steps: int) -> None:
        nonlocal reported
        if done == steps or time.monotonic() - reported > _REPORT_SECONDS:
            queue.put((index, done / steps))
            reported = time.monotonic()

    training = Training(run, Path(), Path("features"), on_epoch=lambda p: queue.put((index, p)))
    with parcel.opened():
        folder = training.model.path
        folder.mkdir()
        try:
            encoder = training.train_member(index, seat, examples, Path("checkpoint"), after_step)
        except FinSieveError as error:
            return error.message
        made = filter(Path.is_file, folder.rglob("*"))
        files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in made}
    return index, _Trained(encoder, files)
