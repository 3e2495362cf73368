"""A passage as a reviewer reads it: among its neighbours, with its source and its figures read."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from core.labels import Event, Label, Numeral, Task
from core.numerals.currency import currency_of_yuan
from core.numerals.subjects import metric_and_period
from core.numerals.values import Value, numeral_value
from core.spans import Span
from db.review import passage_state
from db.states import PassageState
from db.tables import documents
from db.workspace import Workspace

_REACH = 120  # characters on each side


@dataclass(frozen=True)
class Surroundings:
    state: PassageState
    document: str  # its whole text
    source: str
    record_id: str
    company: str | None
    date: str | None

    @property
    def window(self) -> Span:
        """The passage, its neighbours, and whatever else its labels point at."""
        spans = [Span(self.state.span.start - _REACH, self.state.span.end + _REACH)]
        for label in (*self.state.decided.labels, *self.state.suggested):
            spans += spans_of(label)
        start, end = min(one.start for one in spans), max(one.end for one in spans)
        return Span(max(start, 0), min(end, len(self.document)))

    def read(self, numeral: Numeral, currency: str | None) -> tuple[Value | None, str, str]:
        """A numeral's value, metric and period. Reading a whole filing for them would be slow."""
        window = self.window
        text, span = window.of(self.document), numeral.span.shifted(-window.start)
        value = numeral_value(text, span, category=numeral.category, currency=currency)
        if value and value.unit and not currency:
            yuan = currency_of_yuan(self.document)
            value = numeral_value(text, span, category=numeral.category, currency=yuan)
        return value, *metric_and_period(text, span)


def spans_of(label: Label) -> list[Span]:
    return [one.span for one in label.mentions] if isinstance(label, Event) else [label.span]


def surroundings(workspace: Workspace, states: Sequence[PassageState]) -> list[Surroundings]:
    """Leaves out a passage whose import has just been deleted."""
    fields = documents.c["id", "text", "source", "record_id", "company", "date"]
    query = select(*fields).where(documents.c.id.in_({state.document_id for state in states}))
    with workspace.reading() as connection:
        found = {row.id: row[1:] for row in connection.execute(query)}
    return [
        Surroundings(one, *found[one.document_id]) for one in states if one.document_id in found
    ]


def open_passage(workspace: Workspace, task: Task, passage_id: int) -> Surroundings:
    while True:  # a second round only if it is deleted meanwhile, and then `passage_state` raises
        with workspace.reading() as connection:
            state = passage_state(connection, task, passage_id)
        for found in surroundings(workspace, [state]):
            return found
