"""Turn the event network's scores into events."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.labels import Argument, Event, Prediction
from core.models.batch import Batch, LoadedMember
from core.models.event_voting import Jury
from core.models.grouping import Found, group_arguments
from core.models.manifest import Manifest
from core.models.tokens import Array, Window

# Spans less likely than this count for nothing, not even as a doubt about the event.
_NOTEWORTHY = math.log(0.05 / 0.95)


class _Trigger(NamedTuple):
    window: int
    type: int
    first: int
    last: int
    probability: float


def _sigmoid(log_odds: Array) -> Array:
    probabilities: Array = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return probabilities


def _spans(scores: Sequence[Array], length: int, roles: Sequence[int]) -> list[Found]:
    """Noteworthy spans of the given roles, likeliest first."""
    inner = slice(1, length - 1)  # without [CLS], [SEP] and padding
    starts, ends = (pointer[inner].T[list(roles)] for pointer in scores[:2])  # [roles, T]
    log_odds = starts[:, :, None] + ends[:, None, :] + scores[2][inner, inner]  # [roles, T, T]
    places = np.unravel_index(np.flatnonzero(log_odds > _NOTEWORTHY), log_odds.shape)
    found = [
        Found(roles[role], first + 1, last + 1, probability)
        for role, first, last, probability in zip(
            *(axis.tolist() for axis in places), _sigmoid(log_odds[places]).tolist(), strict=True
        )
        if first <= last
    ]
    return sorted(found, key=lambda one: -one.probability)


def _chosen(candidates: Sequence[Found], threshold: float) -> list[Found]:
    """Of spans that overlap within one role, which are rival boundaries, keep the likeliest."""
    kept: list[Found] = []
    for one in candidates:
        if one.probability >= threshold and not any(
            other.role == one.role and other.first <= one.last and one.first <= other.last
            for other in kept
        ):
            kept.append(one)
    return kept


def _triggers(
    jury: Jury, manifest: Manifest, windows: Sequence[Window], type_probabilities: Array
) -> list[_Trigger]:
    threshold, further = manifest.trigger_threshold, manifest.further_trigger_threshold
    # A trigger's probability is the geometric mean of its type's and its span's.
    rows, types = np.nonzero(type_probabilities >= threshold**2)
    if not len(rows):
        return []
    scores = jury.scores("triggers", rows, types)
    triggers = []
    for index, (row, type_index) in enumerate(zip(rows.tolist(), types.tolist(), strict=True)):
        window, of_type = windows[row], float(type_probabilities[row, type_index])
        candidates = _spans([part[index] for part in scores], len(window), [0])
        triggers += [
            _Trigger(row, type_index, one.first, one.last, math.sqrt(of_type * one.probability))
            for rank, one in enumerate(_chosen(candidates, threshold**2 / of_type))
            # A sentence often repeats its verb without telling of a second event.
            if (rank == 0 or of_type * one.probability >= further**2)
            and window.span(one.first, one.last).start in window.owns
        ]
    return triggers


def _events(
    manifest: Manifest, window: Window, trigger: _Trigger, scores: Sequence[Array]
) -> list[Event]:
    type_key = list(manifest.types)[trigger.type]
    roles = [manifest.roles.index(role) for role in manifest.types[type_key]]  # the schema mask
    candidates = _spans(scores, len(window), roles)
    chosen = _chosen(candidates, manifest.argument_threshold)
    groups, grouping_certainty = group_arguments(chosen, window.folded, _sigmoid(scores[3]))
    # The chance that nothing needs correcting: every span taken is right, every other is wrong.
    confidence = trigger.probability * grouping_certainty
    confidence *= math.prod(c.probability if c in chosen else 1 - c.probability for c in candidates)

    def argument(one: Found) -> Argument:
        span = window.span(one.first, one.last)
        return Argument(manifest.roles[one.role], span, round(one.probability, 3))

    span = window.span(trigger.first, trigger.last)
    return [Event(type_key, span, tuple(map(argument, group)), confidence) for group in groups]


def decode_events(
    members: Sequence[LoadedMember], manifest: Manifest, batch: Batch, windows: Sequence[Window]
) -> list[Prediction]:
    """Each window's events, with confidences that are not calibrated yet."""
    jury = Jury(members, manifest, batch)
    type_probabilities = _sigmoid(jury.type_odds())
    triggers = _triggers(jury, manifest, windows, type_probabilities)
    absent = 1 - type_probabilities
    for trigger in triggers:
        absent[trigger.window, trigger.type] = 1
    found = [Prediction(certainty=none_missed) for none_missed in absent.prod(1).tolist()]
    at_once = max(2 * len(windows), 16)  # bounds memory on text that is dense with triggers
    for start in range(0, len(triggers), at_once):
        part = triggers[start : start + at_once]
        scores = jury.scores("arguments", *np.array([one[:4] for one in part], np.int64).T.copy())
        for index, trigger in enumerate(part):
            events = _events(manifest, windows[trigger.window], trigger, [s[index] for s in scores])
            found[trigger.window].labels += events
            found[trigger.window].certainty *= events[0].confidence or 0
    return found
