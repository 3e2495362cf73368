"""Share out one trigger's arguments among the separate events that it announces."""

from collections.abc import Sequence
from typing import NamedTuple

from core.models.tokens import Array

_TOGETHER = 0.5
_RESPECTIVELY = ("分别", "依次")


class Found(NamedTuple):
    """A scored span, by its first and last token."""

    role: int
    first: int
    last: int
    probability: float


Group = list[Found]


def group_arguments(
    arguments: Sequence[Found], folded: str, links: Array
) -> tuple[list[Group], float]:
    """The events' arguments, and the probability of the least certain choice to split or join.

    `links[i, j]` is the probability that arguments starting at tokens i and j share an event.
    """

    def link(one: Group, other: Group) -> float:
        total = sum(float(links[a.first, b.first]) for a in one for b in other)
        return total / (len(one) * len(other))

    certainty = 1.0
    by_role: dict[int, list[Group]] = {}
    for argument in sorted(arguments, key=lambda one: one.first):
        clusters = by_role.setdefault(argument.role, [])
        strengths = [link([argument], cluster) for cluster in clusters]
        strongest = max(strengths, default=0.0)
        certainty = min(certainty, max(strongest, 1 - strongest))
        if strongest >= _TOGETHER:
            clusters[strengths.index(strongest)].append(argument)
        else:
            clusters.append([argument])

    if any(word in folded for word in _RESPECTIVELY):
        _pair_off(by_role)
    # The role with the most separate fillers says how many events there are.
    leading, *others = sorted(by_role.values(), key=len, reverse=True) or [[[]]]
    events = [list(cluster) for cluster in leading]
    for clusters in others:
        if len(clusters) == len(events):
            for event, cluster in zip(events, clusters, strict=True):
                event += cluster
            continue
        for cluster in clusters:
            strengths = [link(cluster, leader) for leader in leading]
            for event, strength in zip(events, strengths, strict=True):
                if strength >= min(_TOGETHER, max(strengths)):
                    event += cluster
    return events, certainty


def _pair_off(by_role: dict[int, list[Group]]) -> None:
    """In 甲、乙分别减持2%和3%, roles with equally many fillers pair off in order."""
    fillers = {role: [one for group in groups for one in group] for role, groups in by_role.items()}
    most = max(map(len, fillers.values()), default=0)
    fullest = [role for role, found in fillers.items() if len(found) == most]
    if len(fullest) > 1:
        for role in fullest:
            by_role[role] = [[one] for one in sorted(fillers[role], key=lambda one: one.first)]
