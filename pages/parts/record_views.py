"""The records of a passage's events, as JSON for the editor."""

from collections.abc import Sequence
from typing import Any

from core.labels import Labelling, Task
from core.spans import Span
from db.event_types import load_schema
from db.passage_records import PassageRecords, passage_records
from db.sent_decisions import SentEvent, checked_labels
from db.surroundings import open_passage
from db.workspace import Workspace

_QUOTED = 2  # other sentences of the record
_QUOTE_LENGTH = 48


def _quote(words: str) -> str:
    return words if len(words) <= _QUOTE_LENGTH else words[:_QUOTE_LENGTH] + "…"


def _view(found: PassageRecords, place: int, passage: Span) -> dict[str, Any]:
    record, text = found.records[place], found.document.text
    elsewhere = [one for one in record.evidence if not one.overlaps(passage)]
    return {
        "place": place,
        "type": record.type,
        "stage": record.stage,
        "roles": record.said(text),
        "conflicts": record.disputed(text),
        "elsewhere": [_quote(one.of(text)) for one in elsewhere[:_QUOTED]],
        "more": len(elsewhere[_QUOTED:]),
        "corrects": record.corrects,
        "corrected": record.corrected or place + 1 in found.corrected_later,
    }


def record_views(
    workspace: Workspace, passage_id: int, sent: Sequence[SentEvent], covers: frozenset[str]
) -> list[dict[str, Any]]:
    """For each event: its record, if it has one, and words that mark the other records."""
    shown = open_passage(workspace, Task.EVENTS, passage_id)
    drafted = Labelling(checked_labels(sent, shown, load_schema(workspace))).events
    if not (found := passage_records(workspace, shown.state, drafted, covers)):
        return []
    places = map(found.place_of, found.events)
    return [
        {
            "record": None if place is None else _view(found, place, shown.state.span),
            "others": [found.anchor_of(other) for other in found.others(event)],
        }
        for event, place in zip(found.events, places, strict=True)
    ]
