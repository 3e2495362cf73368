"""The labels that the rows of an edited export spell, and which of them a person has touched."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from core.formats.ccks import stage_named
from core.formats.edited_rows import EditedRow, Verdict
from core.formats.edited_words import locate
from core.formats.refs import digest
from core.labels import (
    CATEGORIES,
    TRIGGER,
    Argument,
    Event,
    Label,
    Numeral,
    Stage,
    Status,
    Task,
    with_choices,
)
from core.messages import FinSieveError, Message
from core.schema import Schema
from core.spans import Span

_CATEGORIES = {name.lower(): name for name in CATEGORIES}
_CLAIMS = {"0": False, "1": True, "false": False, "true": True}


@dataclass(frozen=True)
class Edit:
    place: Message
    revision: int | None  # of the export; None for a label that the user added
    old: Label | None  # as exported, if the workspace still has it
    new: Label | None  # None if it is rejected


@contextmanager
def _faults_at(row: EditedRow) -> Iterator[None]:
    try:
        yield
    except FinSieveError as error:
        raise error.at(row.place) from None


def _numeral(row: EditedRow, text: str, known: Mapping[str, Label]) -> tuple[Label, bool]:
    """The label, and whether its word was found somewhere else than at its offsets."""
    with _faults_at(row):
        word, start, given = row.cells["target_numeral"], row.number("offset"), None
        if start is not None:
            # The word's own length will not do, since Excel may have respelled it.
            there = (one.anchor for one in known.values() if one.anchor.start == start)
            given = next(there, Span(start, start + len(word.strip())))
        category, claim = (row.cells[name].strip().lower() for name in ("category", "claim"))
        if category not in _CATEGORIES:
            raise FinSieveError(
                "“{category}” is not a category. Use one of {known}.",
                category=row.cells["category"],
                known=", ".join(CATEGORIES),
            )
        if claim not in _CLAIMS:
            raise FinSieveError("“claim” must be 0 or 1.")
        span = locate(text, word, given, row.cells.get("sentence", ""))
    return Numeral(span, _CATEGORIES[category], _CLAIMS[claim]), span != given


def _event(
    head: EditedRow, rows: Sequence[EditedRow], text: str, schema: Schema
) -> tuple[Label, bool]:
    with _faults_at(head):
        event_type = schema.type_named(head.cells["event_type"].strip())
    mentions, moved = [], False
    for row in (head, *(one for one in rows if one is not head)):
        if row is not head and row.verdict is Verdict.REJECTED:
            continue
        with _faults_at(row):
            if schema.type_named(row.cells["event_type"].strip() or event_type.key) != event_type:
                raise FinSieveError("The rows of one event must all have the same event_type.")
            role = TRIGGER if row is head else event_type.role_named(row.cells["role"].strip()).key
            word, start, end = row.cells["word"], row.number("start"), row.number("end")
            given = None if start is None else Span(start, min(end or start + len(word), len(text)))
            span = locate(text, word, given, head.cells.get("sentence", ""))
        mentions.append(Argument(role, span))
        moved |= span != given
    return Event(event_type.key, mentions[0].span, tuple(mentions[1:])), moved


def _groups(task: Task, rows: Sequence[EditedRow]) -> Iterator[tuple[EditedRow, list[EditedRow]]]:
    """The rows of each label, and the one of them that speaks for it."""
    if task is Task.NUMERALS:
        yield from ((row, [row]) for row in rows)
        return
    events: dict[str, list[EditedRow]] = {}
    for row in rows:
        events.setdefault(row.cells["event_id"].strip(), []).append(row)
    for own in events.values():
        heads = [row for row in own if row.cells["role"].strip().lower() == TRIGGER]
        if len(heads) != 1:
            raise FinSieveError(
                "This event has {count} trigger rows, and needs one. Keep an event's rows"
                " together; to remove it, write rejected as its trigger's status.",
                count=len(heads),
            ).at(own[0].place)
        yield heads[0], own


def _is_part_of(label: Label, old: Label | None) -> bool:
    """As when rows were filtered out, which is no review of a suggestion."""
    if isinstance(label, Event) and isinstance(old, Event):
        return label.type == old.type and set(label.mentions) <= set(old.mentions)
    return False


def _new_stage(rows: Sequence[EditedRow]) -> Stage | None:
    """One that was typed in any of an event's rows, over the one that was exported."""
    for row in rows:
        typed = row.cells.get("stage", "").strip().lower()
        if typed and typed != (row.ref.stage if row.ref else ""):
            with _faults_at(row):
                return stage_named(typed)
    return None


def _staged(label: Label, old: Label | None, stage: Stage | None) -> Label:
    label = with_choices(label, old)
    if stage and isinstance(label, Event):
        return replace(label, choices=replace(label.choices, stage=stage))
    return label


def edits_of(
    task: Task, rows: Sequence[EditedRow], text: str, schema: Schema, known: Mapping[str, Label]
) -> list[Edit]:
    """The edits in one document's rows. `known` has its labels and suggestions, by digest."""
    edits, still_there = [], set()
    for head, own in _groups(task, rows):
        ref = head.ref
        old, revision = (known.get(ref.label), ref.revision) if ref else (None, None)
        if head.verdict is Verdict.REJECTED:
            edits.append(Edit(head.place, revision, old, None))
            continue
        label, moved = (
            _numeral(head, text, known)
            if task is Task.NUMERALS
            else _event(head, own, text, schema)
        )
        same = ref is not None and digest(label) == ref.label
        if same and moved:
            raise FinSieveError(
                "The offsets were changed, but not the word. Change the word too, or empty it."
            ).at(head.place)
        stage = _new_stage(own) if task is Task.EVENTS else None
        unanswered = not stage and all(row.verdict is Verdict.OPEN for row in own)
        if ref and ref.suggested and unanswered and not same and old is None:
            raise FinSieveError(
                "This suggestion has been replaced since the export. To keep the label as you"
                " have written it, set its status to accepted."
            ).at(head.place)
        left_open = unanswered and (same or _is_part_of(label, old))
        if ref and not stage and (left_open if ref.suggested else same):
            still_there.add(old)
        elif same:
            decided = old if old and old.status is not Status.SUGGESTED else None
            accepted = decided or replace(old or label, status=Status.ACCEPTED)
            edits.append(Edit(head.place, revision, old, _staged(accepted, old, stage)))
        else:
            changed = replace(label, status=Status.CORRECTED if ref else Status.ADDED)
            edits.append(Edit(head.place, revision, old, _staged(changed, old, stage)))
    # Rows that were copied to make a new label carry the ref of one that stays.
    return [
        Edit(one.place, one.revision, None, one.new and replace(one.new, status=Status.ADDED))
        if one.old and one.old in still_there
        else one
        for one in edits
    ]
