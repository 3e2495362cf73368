"""The records that the events on a reviewer's screen would belong to, were they accepted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.documents import Document
from core.labels import Event, Labelling, Status, Task
from core.records.record import Record, records_of
from core.records.wording import wording
from core.spans import Span
from db.event_types import schema_in
from db.exporting import numbered_documents
from db.found_records import corrections_among
from db.settings import load_settings
from db.states import PassageState
from db.workspace import Workspace

_MOST_OTHERS = 9


@dataclass(frozen=True)
class PassageRecords:
    document: Document
    records: list[Record]
    events: list[Event]  # those on screen, as they stand in `records`
    corrected_later: set[int]  # the numbers of the records that another document corrects

    def place_of(self, event: Event) -> int | None:
        held = (any(one is event for one in record.events) for record in self.records)
        return next((place for place, holds in enumerate(held) if holds), None)

    def others(self, event: Event) -> list[Record]:
        """What it may be the same event as: of its own family, earlier, and near."""
        start, family, own = event.trigger.start, wording(event.type).family, self.place_of(event)

        def remoteness(record: Record) -> tuple[bool, tuple[bool, int]]:
            starts = (one.trigger.start for one in record.events)
            return wording(record.type).family != family, min(
                (s > start, abs(s - start)) for s in starts
            )

        others = (record for place, record in enumerate(self.records) if place != own)
        return sorted(others, key=remoteness)[:_MOST_OTHERS]

    def anchor_of(self, record: Record) -> Span:
        """Words that mark it alone. The events of 甲、乙分别减持 share their trigger."""
        others = (event for one in self.records if one is not record for event in one.events)
        shared = {part.span for event in others for part in event.mentions}
        events = sorted(record.events, key=lambda event: event.status is Status.SUGGESTED)
        spans = [part.span for event in events for part in event.mentions]
        return next((span for span in spans if span not in shared), spans[0])


def passage_records(
    workspace: Workspace, state: PassageState, drafted: Sequence[Event], covers: frozenset[str]
) -> PassageRecords | None:
    """None if the document has just been deleted."""
    with workspace.reading() as connection:
        schema = schema_in(connection)
        stored = list(numbered_documents(connection, schema, [state.document_id]))
    for _, document in stored:
        passage = document.passage_at(state.span.start)
        shown = passage.labelling(Task.EVENTS).events
        known = {one: one.status for one in shown}
        statuses = (known.get(one, Status.CORRECTED) for one in drafted)
        events = [
            replace(one, status=Status.ACCEPTED if status is Status.SUGGESTED else status)
            for one, status in zip(drafted, statuses, strict=True)
        ]
        kept = (one for one in shown if one.type not in covers)
        passage.labellings[Task.EVENTS] = Labelling((*events, *kept))
        links = corrections_among(workspace, [state.document_id])
        corrected = {one.earlier_number for one in links if one.earlier_id == state.document_id}
        found = records_of(document, schema, load_settings(workspace).currency)
        return PassageRecords(document, found, events, corrected)
    return None
