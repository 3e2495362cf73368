"""Decisions as the editor sends them: checked, then applied once."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from core.labels import CATEGORIES, Argument, Choices, Event, Label, Numeral, Stage, Task
from core.messages import FinSieveError
from core.schema import Schema
from core.spans import Span
from db import review
from db.event_types import load_schema
from db.states import PassageState
from db.surroundings import Surroundings, open_passage, spans_of
from db.tables import model_versions
from db.workspace import Workspace

RowId = Annotated[int, Field(ge=1, lt=2**63)]
Uid = Annotated[str, Field(pattern=r"^[0-9a-z-]{8,64}$")]
Confidence = Annotated[float | None, Field(ge=0, le=1)]


class SentArgument(BaseModel):
    role: str
    span: Span
    confidence: Confidence = None


class SentEvent(BaseModel):
    type: str
    trigger: Span
    arguments: list[SentArgument]
    confidence: Confidence = None
    stage: Stage | None = None
    same_as: Span | None = None
    apart: bool = False
    stated: bool = False

    def label(self) -> Event:
        arguments = tuple(Argument(one.role, one.span, one.confidence) for one in self.arguments)
        choices = Choices(self.stage, self.same_as, self.apart)
        return Event(
            self.type, self.trigger, arguments, self.confidence, choices=choices, stated=self.stated
        )


class SentNumeral(BaseModel):
    span: Span
    category: str
    claim: bool
    confidence: Confidence = None
    rule: Annotated[str, Field(max_length=200)] | None = None

    def label(self) -> Numeral:
        return Numeral(self.span, self.category, self.claim, self.confidence, rule=self.rule)


class SentRevert(BaseModel):
    uid: Uid
    action: Literal["revert"]
    target: Uid


class SentDecision(BaseModel):
    uid: Uid
    action: Literal["review", "skip", "flag"]
    task: Task
    passage: RowId
    text: str  # ids start again in another workspace, which may come to be served at this address
    # What was on screen. `follows` stands for a decision whose id had not come back yet.
    decision_id: RowId | None = None
    follows: Uid | None = None
    model_version_id: RowId | None = None
    suggested: list[SentEvent | SentNumeral] = []
    # What the reviewer said.
    labels: list[SentEvent | SentNumeral] = []
    covers: frozenset[str] = frozenset()
    note: Annotated[str, Field(max_length=2000)] | None = None


def checked_labels(
    sent: Iterable[SentEvent | SentNumeral], shown: Surroundings, schema: Schema
) -> tuple[Label, ...]:
    """Retired types and roles pass: a label that has one must be able to stay."""
    labels = tuple(one.label() for one in sent)
    for label in labels:
        spans = spans_of(label)
        if isinstance(label, Event) and label.choices.same_as:
            spans.append(label.choices.same_as)
        if not all(0 <= start < end <= len(shown.document) for start, end in spans):
            raise FinSieveError("A label lies outside the document.")
        if not label.anchor.overlaps(shown.state.span):
            raise FinSieveError("A trigger or a numeral must lie in the passage itself.")
        if isinstance(label, Numeral):
            known = shown.state.task is Task.NUMERALS and label.category in CATEGORIES
        else:
            event_type = schema.by_key.get(label.type) if shown.state.task is Task.EVENTS else None
            known = bool(event_type and all(a.role in event_type.by_key for a in label.arguments))
        if not known:
            raise FinSieveError("A label has a type, role or category that this workspace lacks.")
    return labels


def _as_seen(workspace: Workspace, sent: SentDecision, now: PassageState) -> PassageState:
    decision_id = sent.decision_id
    with workspace.reading() as connection:
        if sent.follows and (earlier := review.decision_named(connection, sent.follows)):
            decision_id = earlier.id
        naming = model_versions.select().where(model_versions.c.id == sent.model_version_id)
        version = connection.execute(naming).first()
    return replace(now, decision_id=decision_id, model_version_id=version.id if version else None)


def apply_sent(workspace: Workspace, sent: SentDecision | SentRevert) -> PassageState:
    if isinstance(sent, SentRevert):
        return review.revert(workspace, sent.target, uid=sent.uid)
    shown = open_passage(workspace, sent.task, sent.passage)
    if shown.state.text != sent.text:
        raise FinSieveError("This passage is no longer in the workspace.")
    seen = _as_seen(workspace, sent, shown.state)
    if sent.action == "skip":
        return review.skip(workspace, seen, uid=sent.uid)
    if sent.action == "flag":
        return review.flag(workspace, seen, sent.note, uid=sent.uid)
    schema = load_schema(workspace)
    labels = checked_labels(sent.labels, shown, schema)
    kinds = schema.by_key.keys() if sent.task is Task.EVENTS else {Numeral.kind}
    if not (sent.covers and {label.kind for label in labels} <= sent.covers <= kinds):
        raise FinSieveError("A review must name the types that it covers, and keep to them.")
    # A retrain may have replaced the stored suggestions since these were put on screen.
    seen = replace(seen, suggested=checked_labels(sent.suggested, shown, schema))
    return review.review(workspace, seen, labels, sent.covers, uid=sent.uid)
