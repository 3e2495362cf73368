"""What an export will hold, and the checks that a competition entry must pass."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, Text, func, select, type_coerce

from core.documents import Document
from core.formats.fields import span_in
from core.labels import Event, Task
from core.messages import FinSieveError, Message
from db.states import select_states
from db.tables import decisions, documents, imports, passages, suggestions
from db.workspace import Workspace

_COUNTED = ("passages", "reviewed", "labelled", "suggested", "unread", "unsettled")


@dataclass(frozen=True)
class Contents:
    """Counts of passages, for one task."""

    passages: int
    reviewed: int
    labelled: int  # with a decided label
    suggested: int  # with a suggestion, and not reviewed
    unread: int  # by any model or person
    unsettled: int  # in double review
    loading: bool  # an import is not yet whole


def _contents(connection: Connection, task: Task) -> Contents:
    undecided = decisions.c.origin.is_(None)
    conditions = (
        ~undecided,
        type_coerce(decisions.c.labels, Text) != "[]",
        undecided & (type_coerce(suggestions.c.kinds, Text) != ""),
        undecided & suggestions.c.passage_id.is_(None),
        decisions.c.unsettled.is_not(None),
    )
    counts = [func.count(passages.c.id), *(func.count().filter(one) for one in conditions)]
    counted = select_states(task).with_only_columns(*counts)
    found = dict(zip(_COUNTED, map(int, connection.execute(counted).one()), strict=True))
    loading = connection.scalar(select(imports.c.id).where(~imports.c.finished).limit(1))
    return Contents(**found, loading=loading is not None)


def contents(workspace: Workspace, task: Task) -> Contents:
    with workspace.reading() as connection:
        return _contents(connection, task)


def check_complete(connection: Connection, task: Task) -> None:
    """Every record is there, once, and has been read: no answer is empty for want of a model."""
    held = _contents(connection, task)
    if held.loading:
        raise FinSieveError("An import is still loading. Wait for it before you submit.")
    if not held.passages:
        raise FinSieveError("The workspace is empty, so there is nothing to submit.")
    repeated = connection.execute(
        select(documents.c.record_id, func.min(documents.c.source), func.max(documents.c.source))
        .group_by(documents.c.record_id)
        .having(func.count() > 1)
        .limit(1)
    ).first()
    if repeated:
        raise FinSieveError(
            "The id “{id}” is stored with two texts, from {first} and {second}, and a submission"
            " needs each id once. Delete one import, or use a workspace of its own.",
            id=repeated[0],
            first=repeated[1],
            second=repeated[2],
        )
    if held.unread:
        raise FinSieveError(
            "No model has read {count} of the {total} passages yet, so their answers would be"
            " empty. Let the suggestions finish (finsieve suggest).",
            count=held.unread,
            total=held.passages,
        )


def checked(stored: Iterable[Document], task: Task) -> Iterator[Document]:
    """Pass on documents in which each span holds its word and each numeral asked has an answer."""
    for document in stored:
        try:
            _check(document, task)
        except FinSieveError as error:
            place = Message("{file}, id {id}", file=document.source, id=document.id)
            raise error.at(place) from None
        yield document


def _check(document: Document, task: Task) -> None:
    labels = document.labelling(task).labels
    for label in labels:
        spans = [one.span for one in label.mentions] if isinstance(label, Event) else [label.span]
        for span in spans:
            # A writer slices each word from the text, so a span within the text equals its word.
            span_in(document.text, list(span))
    answered = {label.anchor for label in labels}
    for target in document.targets if task is Task.NUMERALS else ():
        if target.span not in answered:
            raise FinSieveError(
                "The numeral {numeral} of row {row} has no answer. Label it on the Review page.",
                numeral=target.span.of(document.text),
                row=target.row,
            )
