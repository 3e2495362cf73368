"""Orders in which the simulated analyst reviews: the product's queue, and three rivals to it."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans

from core.labels import Task
from core.models.manifest import starter
from core.models.runtime import load_encoder
from core.models.tokens import windows_of
from core.progress import silent
from db.filters import Filter
from db.queues import Queue, next_passages
from db.states import PassageState, states_where
from db.workspace import Workspace
from trainer.suggesting import Suggester

Order = Callable[[Workspace, frozenset[str], int], list[PassageState]]


def _unreviewed(workspace: Workspace) -> list[PassageState]:
    with workspace.reading() as connection:
        return [one for one in states_where(connection, Task.EVENTS) if one.origin is None]


def informative(workspace: Workspace, types: frozenset[str], count: int) -> list[PassageState]:
    Suggester(workspace).run(silent)
    narrowed = Filter(task=Task.EVENTS, types=types)
    return next_passages(workspace, narrowed, Queue.INFORMATIVE, limit=count)


def at_random(workspace: Workspace, types: frozenset[str], count: int) -> list[PassageState]:
    return _unreviewed(workspace)[:count]  # the pool is shuffled


def richest(workspace: Workspace, types: frozenset[str], count: int) -> list[PassageState]:
    """The most labels a passage: long ones, with many figures and companies."""

    def richness(state: PassageState) -> int:
        return len(state.text) + 15 * sum(map(state.text.count, ("元", "公司", "月", "%")))

    return sorted(_unreviewed(workspace), key=richness, reverse=True)[:count]


def typical(workspace: Workspace, types: frozenset[str], count: int) -> list[PassageState]:
    """The passage at the centre of each cluster of the encoder's readings."""
    states = _unreviewed(workspace)
    encoder = load_encoder(starter(Task.EVENTS).manifest.members[0].encoder, silent)
    texts = [windows_of(state.text)[0].folded for state in states]
    points = np.array([features.mean(0) for features in encoder.encode(texts)])
    distances = KMeans(count, n_init=1, random_state=len(states)).fit_transform(points)
    return [states[index] for index in dict.fromkeys(distances.argmin(0).tolist())]


ORDERS: dict[str, Order] = {
    "informative": informative,
    "random": at_random,
    "richest": richest,
    "typical": typical,
}
