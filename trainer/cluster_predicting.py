"""Run the `Predictor` over Ray Data, one copy to a CPU group or a GPU."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from core.labels import Prediction, Task
from core.messages import FinSieveError, Message
from core.models.manifest import Manifest, ModelFolder
from core.models.predictor import Predictor, Query
from trainer.cluster import run_on
from trainer.cluster_shares import Parcel, Share, live_nodes, share_of

Predicted = list[dict[Task, Prediction]]

_MOST_CPUS = 4  # decoding holds the interpreter's lock, so several copies beat one large one
# Ray Data cannot read from a generator. Input goes to it in rounds of this many passages.
_ROUND = 250_000
_MOST_DEATHS = 5


def predict_on(
    address: str,
    models: Sequence[ModelFolder],
    chunks: Iterable[Sequence[Query]],
    waiting: Callable[[], None],
) -> Generator[Predicted, None, None]:
    """`Predictor.predict` of each chunk, in order."""
    remaining = iter(chunks)
    while packed := list(_one_round(remaining, waiting)):
        yield from run_on(address, partial(_predict, models, packed), waiting)


def _one_round(chunks: Iterator[Sequence[Query]], waiting: Callable[[], None]) -> Iterator[bytes]:
    room = _ROUND
    while room > 0 and (chunk := next(chunks, None)) is not None:
        waiting()
        room -= len(chunk)
        yield pickle.dumps(chunk)


class _Copy:
    """A Ray Data actor. A row is one pickled chunk, so it is batched as it is without Ray."""

    def __init__(self, models: list[tuple[Path, Manifest]], parcel: Parcel, share: Share) -> None:
        share.keep_to()
        self._models, self._parcel = models, parcel

    @cached_property
    def _predictor(self) -> Predictor:
        with self._parcel.opened():
            return Predictor.load([ModelFolder(path).describe(one) for path, one in self._models])

    def __call__(self, row: Mapping[str, Any]) -> dict[str, bytes]:
        answer: Predicted | Message
        try:
            answer = self._predictor.predict(pickle.loads(row["item"]))
        except FinSieveError as error:
            answer = error.message
        return {"item": pickle.dumps(answer)}


def _shipped(model: ModelFolder, parcel: Parcel) -> tuple[Path, Manifest]:
    """A tuned encoder travels within its model's folder."""
    members = tuple(
        replace(
            member,
            encoder=member.encoder if member.encoder.tuned else parcel.encoder(member.encoder),
            design=parcel.design(member.design),
        )
        for member in model.manifest.members
    )
    return Path(parcel.add(model.path, whole=True)), replace(model.manifest, members=members)


def _predict(models: Sequence[ModelFolder], chunks: list[bytes]) -> Iterator[Predicted | Message]:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    # The pool grows again as soon as every copy has a chunk; by default each would need two.
    context.autoscaling_config.actor_pool_util_upscaling_threshold = 1
    context.max_consecutive_actor_init_deaths = _MOST_DEATHS
    parcel, share = Parcel(), share_of(live_nodes(), _MOST_CPUS)
    copies = min(share.copies, len(chunks))
    answers = ray.data.from_items(chunks, override_num_blocks=len(chunks)).map(
        _Copy,
        fn_constructor_args=([_shipped(model, parcel) for model in models], parcel, share),
        compute=ray.data.ActorPoolStrategy(
            min_size=1,  # an idle copy must be free to go, to make room for one whose node was lost
            initial_size=copies,
            max_size=copies,
            # On a CPU a chunk takes so long that a second, kept waiting, would leave others idle.
            max_tasks_in_flight_per_actor=2 if share.gpus else 1,
        ),
        num_cpus=share.cpus,
        num_gpus=share.gpus,
        # Not a limit on a chunk's retries, which run out before a lost node is given up for dead.
        max_restarts=_MOST_DEATHS,
    )
    for row in answers.iter_rows():
        yield pickle.loads(row["item"])
