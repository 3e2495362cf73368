"""What each task's network is asked to get right on a batch of labelled windows."""

import itertools
import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from core.labels import CATEGORIES, Event, Example
from core.models.manifest import Manifest
from core.models.networks.events import EventNetwork
from core.models.networks.layers import MASKED
from core.models.networks.numerals import NumeralNetwork
from core.models.networks.weights import Network
from core.models.numeral_decoding import numeral_places, padded_places
from core.models.tokens import Batch, Window

Tokens = tuple[int, int]
_Question = tuple[int, int, set[Tokens]]
"""A row of the scores, a role, and the spans that are right for it."""


def batch_loss(
    network: Network, manifest: Manifest, batch: Batch, examples: Sequence[Example]
) -> Tensor:
    device = next(network.parameters()).device
    features, syntax, lengths = (
        torch.from_numpy(array).to(device)
        for array in (batch.features, batch.syntax, batch.lengths)
    )
    inputs = (features.float(), syntax, lengths)
    weights = torch.tensor([example.weight for example in examples], device=device)
    if isinstance(network, EventNetwork):
        return _event_loss(network, manifest, inputs, batch.windows, examples, weights)
    return _numeral_loss(network, inputs, batch.windows, examples, weights)


def _numeral_loss(
    network: NumeralNetwork,
    inputs: tuple[Tensor, Tensor, Tensor],
    windows: Sequence[Window],
    examples: Sequence[Example],
    weights: Tensor,
) -> Tensor:
    gold = [{one.span: one for one in example.labelling.numerals} for example in examples]
    places = list(map(numeral_places, windows, gold))
    answers = [
        (row, column, CATEGORIES.index(gold[row][span].category), int(gold[row][span].claim))
        for row, owned in enumerate(places)
        for column, span in enumerate(owned)
    ]
    rows, columns, *targets = torch.tensor(answers, device=weights.device).T
    scores = network.classify(*inputs, torch.from_numpy(padded_places(places)).to(weights.device))
    category, claim = (
        functional.cross_entropy(part[rows, columns].float(), target, reduction="none")
        for part, target in zip(scores, targets, strict=True)
    )
    return ((category + claim) * weights[rows]).mean()


def _span_loss(
    scores: Sequence[Tensor], lengths: Tensor, weights: Tensor, questions: Sequence[_Question]
) -> Tensor:
    """Push right spans above zero and wrong ones below, the worst offenders hardest.

    A plain cross-entropy would be swamped by the thousands of spans that are plainly nothing.
    """
    starts, ends, pairs = (part.float() for part in scores[:3])
    positions = torch.arange(pairs.shape[1], device=pairs.device)
    real = (positions > 0) & (positions < lengths[:, None] - 1)  # [N, T]
    possible = real[:, :, None] & real[:, None, :] & (positions[:, None] <= positions)
    rows, roles = torch.tensor([question[:2] for question in questions], device=pairs.device).T
    log_odds = (  # [questions, T, T]
        pairs.masked_fill(~possible, MASKED).index_select(0, rows)
        + starts[rows, :, roles][:, :, None]
        + ends[rows, :, roles][:, None, :]
    )
    right = [(index, *span) for index, (*_, spans) in enumerate(questions) for span in spans]
    owner, first, last = torch.tensor(right, dtype=torch.long).reshape(-1, 3).T.to(pairs.device)
    row, role = rows[owner], roles[owner]
    right_odds = starts[row, first, role] + ends[row, last, role] + pairs[row, first, last]
    log_odds[owner, first, last] = MASKED
    # The floor keeps `exp` off its slow path for tiny numbers.
    wrong = functional.softplus(log_odds.clamp(min=-30).flatten(1).logsumexp(1))
    return (wrong * weights[rows]).sum() + (functional.softplus(-right_odds) * weights[row]).sum()


def _event_loss(
    network: EventNetwork,
    manifest: Manifest,
    inputs: tuple[Tensor, Tensor, Tensor],
    windows: Sequence[Window],
    examples: Sequence[Example],
    weights: Tensor,
) -> Tensor:
    """Equations 3, 12, 16 and 17. Types outside an example's coverage add nothing."""
    device, lengths, type_keys = weights.device, inputs[2], list(manifest.types)
    tokens, type_odds = network.read(*inputs)
    present, covered = torch.zeros(2, *type_odds.shape)
    by_type: dict[tuple[int, int], set[Tokens]] = {}
    by_trigger: dict[tuple[int, int, int, int], list[Event]] = {}
    suspected = type_odds.detach().float().sigmoid().tolist()
    for row, (window, example) in enumerate(zip(windows, examples, strict=True)):
        for index, key in enumerate(type_keys):
            if key in example.labelling.covers:
                covered[row, index] = example.weight
                # The trigger head learns to find nothing for the types that could mislead it.
                if random.random() < 0.02 + 2 * suspected[row][index]:
                    by_type[row, index] = set()
        for event in example.labelling.events:
            trigger = window.tokens(event.trigger)
            if trigger and event.type in example.labelling.covers and event.type in type_keys:
                index = type_keys.index(event.type)
                present[row, index] = 1
                by_type.setdefault((row, index), set()).add(trigger)
                by_trigger.setdefault((row, index, *trigger), []).append(event)

    loss = functional.binary_cross_entropy_with_logits(
        type_odds.float(), present.to(device), covered.to(device), reduction="sum"
    )
    if by_type:
        rows, types = torch.tensor(list(by_type), device=device).T
        scores = network.triggers(tokens.index_select(0, rows), lengths[rows], types)
        questions = [(index, 0, spans) for index, spans in enumerate(by_type.values())]
        loss = loss + _span_loss(scores, lengths[rows], weights[rows], questions)
    if by_trigger:
        rows, *conditions = torch.tensor(list(by_trigger), device=device).T
        scores = network.arguments(tokens.index_select(0, rows), lengths[rows], *conditions)
        groups = [(windows[key[0]], events) for key, events in by_trigger.items()]
        if questions := _argument_questions(manifest, groups):
            loss = loss + _span_loss(scores, lengths[rows], weights[rows], questions)
        loss = loss + _grouping_loss(scores[3], weights[rows], groups)
    return loss / len(examples)


def _argument_questions(
    manifest: Manifest, groups: Sequence[tuple[Window, list[Event]]]
) -> list[_Question]:
    questions = []
    for row, (window, events) in enumerate(groups):
        arguments = [argument for event in events for argument in event.arguments]
        for role in manifest.types[events[0].type]:  # the schema mask
            spans = {window.tokens(one.span) for one in arguments if one.role == role}
            questions.append((row, manifest.roles.index(role), {span for span in spans if span}))
    return questions


def _grouping_loss(
    links: Tensor, weights: Tensor, groups: Sequence[tuple[Window, list[Event]]]
) -> Tensor:
    """Two arguments of a trigger are linked if some event has them both."""
    answers = []
    for row, (window, events) in enumerate(groups):
        starts = [
            {span[0] for one in event.arguments if (span := window.tokens(one.span))}
            for event in events
        ]
        for pair in itertools.combinations(set().union(*starts), 2):
            answers.append((row, *pair, any(event.issuperset(pair) for event in starts)))
    rows, one, other, linked = (
        torch.tensor(answers, dtype=torch.long).reshape(-1, 4).T.to(links.device)
    )
    return 0.3 * functional.binary_cross_entropy_with_logits(
        links[rows, one, other].float(), linked.float(), weights[rows], reduction="sum"
    )
