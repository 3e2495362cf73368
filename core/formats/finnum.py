"""`finnum`: the FinNum-3 JSON array, a row for each numeral, in and out."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from core.documents import Document, Passage, Target, content_id
from core.formats.fields import field, status_of, whole
from core.formats.json_records import json_records
from core.formats.source import Reading, Source
from core.labels import CATEGORIES, Labelling, Numeral, Status, Task
from core.messages import FinSieveError
from core.spans import Span

_ANSWERS = ("prediction", "category_prediction", "status", "confidence", "covers")


def read_finnum(source: Source, reading: Reading) -> list[Document]:
    """Rows with the same text make one document of one passage."""
    by_text: dict[str, list[tuple[Target, Numeral | None]]] = {}
    for number, (place, row) in enumerate(json_records(source, reading), 1):
        try:
            text = field(row, "text", str)
            span = _target(row, text)
            kept = {name: value for name, value in row.items() if name not in ("text", *_ANSWERS)}
            by_text.setdefault(text, []).append(
                (Target(number, span, kept), _label(row, span, reading))
            )
        except FinSieveError as error:
            raise error.at(place) from None

    documents = []
    for text, own in by_text.items():
        targets = [target for target, _ in own]
        labels = {label.span: label for _, label in own if label}
        complete = all(target.span in labels for target in targets)
        passage = Passage(Span(0, len(text)))
        if labels:
            covers = frozenset({Numeral.kind} if complete else ())
            passage.labellings[Task.NUMERALS] = Labelling(tuple(labels.values()), covers)
        # The id rests on the targets too: another file may ask about other numerals of the text.
        record_id = content_id(text, *(str(tuple(target.span)) for target in targets))
        documents.append(Document(record_id, text, source.name, [passage], targets=targets))
    return documents


def _target(row: dict[str, Any], text: str) -> Span:
    numeral, offset = row.get("target_numeral"), whole(row.get("offset"))
    if type(numeral) not in (str, int, float) or not str(numeral).strip():
        raise FinSieveError("“target_numeral” must be the numeral as the text spells it.")
    if type(offset) is not int or offset < 0:
        raise FinSieveError("“offset” must be a whole number, 0 or more.")
    span = Span(offset, offset + len(str(numeral)))
    if span.of(text) != str(numeral):
        raise FinSieveError(
            "Offset {offset} points at {found}, not at {numeral}. Count code points from 0.",
            offset=offset,
            found=repr(span.of(text)),
            numeral=repr(str(numeral)),
        )
    return span


def _label(row: dict[str, Any], span: Span, reading: Reading) -> Numeral | None:
    """A row's label. Its prediction is one only if the row's status says that a person took it."""
    status = status_of(row) if row.get("status") != "unreviewed" else Status.SUGGESTED
    decided = "status" in row and status is not Status.SUGGESTED
    if reading.keep_suggestions or decided:
        claim, category = row.get("prediction"), row.get("category_prediction")
    else:
        claim, category, status = row.get("claim"), row.get("category"), Status.IMPORTED
    if claim is None and category is None:
        return None
    if category not in CATEGORIES:
        raise FinSieveError(
            "Unknown category “{category}”. Use one of {known}.",
            category=str(category),
            known=", ".join(CATEGORIES),
        )
    if claim not in (0, 1):
        raise FinSieveError("A claim must be 0 or 1, not {claim}.", claim=repr(claim))
    return Numeral(span, category, bool(claim), status=status)


def answered_rows(
    documents: Iterable[Document],
) -> Iterator[tuple[Document, Target, Numeral | None]]:
    """A `finnum` file's rows in its own order; for other input, a row for each numeral."""
    waiting: list[tuple[Document, Target, Numeral | None]] = []

    def flushed() -> list[tuple[Document, Target, Numeral | None]]:
        rows = sorted(waiting, key=lambda row: row[1].row)
        waiting.clear()
        return rows

    first_row = 0
    for document in documents:
        labels = {one.span: one for one in document.labelling(Task.NUMERALS).numerals}
        # A file's documents come in the order of their first rows, so a step back is a new file.
        previous, first_row = first_row, document.targets[0].row if document.targets else 0
        if first_row <= previous:
            yield from flushed()
        waiting += [(document, target, labels.get(target.span)) for target in document.targets]
        for span, label in labels.items() if not document.targets else ():
            fields = {"id": document.id, "target_numeral": span.of(document.text)}
            yield document, Target(0, span, fields | {"offset": span.start}), label
    yield from flushed()


def finnum_lines(documents: Iterable[Document], *, submission: bool) -> Iterator[str]:
    separator = "\n"
    yield "["
    for document, target, label in answered_rows(documents):
        row = {
            "text": document.text,
            **target.fields,
            "prediction": int(label.claim) if label else None,
            "category_prediction": label.category if label else None,
        }
        if not submission:
            row["status"] = label.status if label else "unreviewed"
            row["covers"] = ["numerals"] if label and label.status is not Status.SUGGESTED else []
        yield separator + json.dumps(row, ensure_ascii=False)
        separator = ",\n"
    yield "\n]\n"
