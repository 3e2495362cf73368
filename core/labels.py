"""What is said of a text, by a model or by a person: events, numerals, and what was checked."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Self

from core.spans import Span

TRIGGER = "trigger"
CATEGORIES = (
    "money",
    "change",
    "price",
    "relative",
    "absolute",
    "date",
    "time",
    "Quantity_absolute",
    "Quantity_relative",
    "Product Number",
    "Ranking",
    "None",
)


class Task(StrEnum):
    EVENTS = "events"
    NUMERALS = "numerals"


class Status(StrEnum):
    """Where a label came from. Every value but SUGGESTED is a person's decision."""

    SUGGESTED = "suggested"
    IMPORTED = "imported"
    ACCEPTED = "accepted"
    CORRECTED = "corrected"
    ADDED = "added"
    BULK = "bulk"


class Stage(StrEnum):
    PLANNED = "planned"
    DONE = "done"
    DENIED = "denied"
    ENDED = "ended"


@dataclass(frozen=True, slots=True)
class Choices:
    """What a person has said of an event's stage and record. Rules settle what is left open."""

    stage: Stage | None = None
    same_as: Span | None = None  # a trigger or argument of the record that it belongs to
    apart: bool = False  # no rule may group it with another mention

    def to_json(self) -> dict[str, Any]:
        said = {"stage": self.stage, "same_as": list(self.same_as or ()), "apart": self.apart}
        return {name: value for name, value in said.items() if value}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Choices":
        stage, same_as, apart = stored.get("stage"), stored.get("same_as"), stored.get("apart")
        if not (stage or same_as or apart):
            return NO_CHOICES
        return Choices(stage and Stage(stage), same_as and Span(*same_as), bool(apart))


NO_CHOICES = Choices()


# Confidence, status and choices are left out of comparisons, and so out of training and scores:
# two labels are equal if they mark the same words.
@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    span: Span
    confidence: float | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    trigger: Span
    arguments: tuple[Argument, ...] = ()
    confidence: float | None = field(default=None, compare=False)
    status: Status = field(default=Status.SUGGESTED, compare=False)
    choices: Choices = field(default=NO_CHOICES, compare=False)
    stated: bool = field(default=False, compare=False)  # read from a form or a phrase, by rule

    def __post_init__(self) -> None:
        ordered = sorted(dict.fromkeys(self.arguments), key=lambda one: (one.span, one.role))
        object.__setattr__(self, "arguments", tuple(ordered))

    @property
    def kind(self) -> str:
        return self.type

    @property
    def anchor(self) -> Span:
        return self.trigger

    @property
    def mentions(self) -> tuple[Argument, ...]:
        return (Argument(TRIGGER, self.trigger, self.confidence), *self.arguments)

    def shifted(self, distance: int) -> "Event":
        if not distance:
            return self
        arguments = tuple(
            Argument(one.role, one.span.shifted(distance), one.confidence) for one in self.arguments
        )
        trigger, choices = self.trigger.shifted(distance), self.choices
        if choices.same_as:
            choices = replace(choices, same_as=choices.same_as.shifted(distance))
        return replace(self, trigger=trigger, arguments=arguments, choices=choices)

    def to_json(self) -> dict[str, Any]:
        return {
            "type": self.type,
            "trigger": list(self.trigger),
            "arguments": [
                {"role": one.role, "span": list(one.span), "confidence": one.confidence}
                for one in self.arguments
            ],
            "confidence": self.confidence,
            "status": self.status,
            **self.choices.to_json(),
            **({"stated": True} if self.stated else {}),
        }


@dataclass(frozen=True, slots=True)
class Numeral:
    kind: ClassVar[str] = "numeral"

    span: Span
    category: str
    claim: bool
    confidence: float | None = field(default=None, compare=False)
    status: Status = field(default=Status.SUGGESTED, compare=False)
    rule: str | None = field(default=None, compare=False)

    @property
    def anchor(self) -> Span:
        return self.span

    def shifted(self, distance: int) -> "Numeral":
        return replace(self, span=self.span.shifted(distance)) if distance else self

    def to_json(self) -> dict[str, Any]:
        return {
            "span": list(self.span),
            "category": self.category,
            "claim": self.claim,
            "confidence": self.confidence,
            "status": self.status,
            "rule": self.rule,
        }


Label = Event | Numeral


def label_from_json(stored: dict[str, Any]) -> Label:
    confidence, status = stored.get("confidence"), Status(stored.get("status", Status.SUGGESTED))
    if "category" in stored:
        span, claim = Span(*stored["span"]), bool(stored["claim"])
        return Numeral(span, stored["category"], claim, confidence, status, stored.get("rule"))
    arguments = tuple(
        Argument(one["role"], Span(*one["span"]), one.get("confidence"))
        for one in stored["arguments"]
    )
    trigger, choices = Span(*stored["trigger"]), Choices.from_json(stored)
    stated = "stated" in stored
    return Event(stored["type"], trigger, arguments, confidence, status, choices, stated)


def with_choices(label: Label, source: Label | None) -> Label:
    """The label, with the stage and record that a person chose for `source`."""
    if isinstance(label, Event) and isinstance(source, Event):
        return replace(label, choices=source.choices)
    return label


@dataclass(frozen=True, slots=True)
class Labelling:
    """One task's labels on a passage, and the kinds of label that the passage was checked for.

    A kind is an event type's key, or `Numeral.kind`. No label of a covered kind means "nothing
    here"; of a kind that is not covered, nothing is known.
    """

    labels: tuple[Label, ...] = ()
    covers: frozenset[str] = frozenset()

    @property
    def events(self) -> list[Event]:
        return [label for label in self.labels if isinstance(label, Event)]

    @property
    def numerals(self) -> list[Numeral]:
        return [label for label in self.labels if isinstance(label, Numeral)]

    def shifted(self, distance: int) -> Self:
        return replace(self, labels=tuple(label.shifted(distance) for label in self.labels))

    def only(self, kinds: frozenset[str]) -> Self:
        labels = tuple(label for label in self.labels if label.kind in kinds)
        return replace(self, labels=labels, covers=self.covers & kinds)

    def completed_by(self, others: Iterable[Label]) -> Self:
        """Add those of `others` on which this labelling has not already had its say."""
        taken = {(label.kind, label.anchor) for label in self.labels}
        added = [
            label
            for label in others
            if label.kind not in self.covers and (label.kind, label.anchor) not in taken
        ]
        ordered = sorted([*self.labels, *added], key=lambda label: label.anchor)
        return replace(self, labels=tuple(ordered)) if added else self


@dataclass(frozen=True, slots=True)
class Example:
    """A passage as training and scoring see it, with offsets that count from its own start."""

    text: str
    labelling: Labelling
    weight: float = 1.0


@dataclass(slots=True)
class Prediction:
    """What a model says of a passage for one task."""

    labels: list[Label] = field(default_factory=list)
    certainty: float = 1.0  # that the labels are right and that none is missing; uncalibrated
