"""What the event network is asked to get right on a batch of labelled windows."""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn import functional

from core.labels import Event
from core.models.manifest import Manifest
from core.models.networks.events import EventNetwork
from core.models.networks.layers import MASKED
from core.models.tokens import Window
from trainer.lessons import Lesson

Tokens = tuple[int, int]
_Question = tuple[int, int, set[Tokens]]
"""A row of the scores, a role, and the spans that are right for it."""


@dataclass
class Answers:
    """A batch's labels, by row and type index. Types outside a row's coverage are not here."""

    covered: Tensor  # [rows, types]: each row's weight, or 0
    triggers: dict[tuple[int, int], set[Tokens]] = field(default_factory=dict)
    events: dict[tuple[int, int, int, int], list[Event]] = field(default_factory=dict)

    @staticmethod
    def of(lessons: Sequence[Lesson], manifest: Manifest) -> "Answers":
        covered = [
            [example.weight * (key in example.labelling.covers) for key in manifest.types]
            for _, example in lessons
        ]
        answers = Answers(torch.tensor(covered, dtype=torch.float32))
        indices = {key: index for index, key in enumerate(manifest.types)}
        for row, (window, example) in enumerate(lessons):
            for event in example.labelling.events:
                trigger = window.tokens(event.trigger)
                if trigger and event.type in example.labelling.covers and event.type in indices:
                    answers.triggers.setdefault((row, indices[event.type]), set()).add(trigger)
                    answers.events.setdefault((row, indices[event.type], *trigger), []).append(
                        event
                    )
        return answers

    def add_absent_types(self, suspicion: Tensor) -> None:
        """The trigger head learns to find nothing for the types that could mislead it."""
        chances = (0.02 + 2 * suspicion) * (self.covered > 0)
        for row, own in enumerate(chances.tolist()):
            for index, chance in enumerate(own):
                if random.random() < chance:
                    self.triggers.setdefault((row, index), set())


def type_loss(type_odds: Tensor, answers: Answers) -> Tensor:
    """Equation 3."""
    present = torch.zeros_like(answers.covered)
    for row, index, *_ in answers.events:
        present[row, index] = 1
    return functional.binary_cross_entropy_with_logits(
        type_odds.float(),
        present.to(type_odds.device),
        answers.covered.to(type_odds.device),
        reduction="sum",
    )


def extraction_loss(
    network: EventNetwork,
    manifest: Manifest,
    lessons: Sequence[Lesson],
    answers: Answers,
    read: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]],
    trigger_weight: float,
) -> Tensor:
    """Equations 12, 16 and 17. `read` gives the tokens and conditions for rows and types."""
    device = network.type_names.device
    loss = torch.zeros((), device=device, requires_grad=True)
    if not answers.triggers:
        return loss
    rows, types = torch.tensor(list(answers.triggers), device=device).T
    lengths = torch.tensor([len(window) for window, _ in lessons], device=device)[rows]
    weights = answers.covered.to(device)[rows, types]
    tokens, conditions = read(rows, types)
    questions = [(index, 0, spans) for index, spans in enumerate(answers.triggers.values())]
    scores = network.triggers(tokens, lengths, conditions)
    loss = loss + 2 * trigger_weight * _span_loss(scores, lengths, weights, questions)
    if not answers.events:
        return loss
    order = {pair: index for index, pair in enumerate(answers.triggers)}
    asked = [(order[row, index], first, last) for row, index, first, last in answers.events]
    own, *triggers = torch.tensor(asked, device=device).T
    scores = network.arguments(
        tokens.index_select(0, own), lengths[own], conditions[own], *triggers
    )
    groups = [(lessons[row][0], events) for (row, *_), events in answers.events.items()]
    if questions := _argument_questions(manifest, groups):
        arguments = _span_loss(scores, lengths[own], weights[own], questions)
        loss = loss + 2 * (1 - trigger_weight) * arguments
    return loss + _grouping_loss(scores[3], weights[own], groups)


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
