"""Store an import's batches. They wait in a file, so a load that was killed can be taken up.

Whoever loads an import holds the lock of its file. `imports.options` names the file, and counts
the batches that are stored, in the same transaction as each.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import Connection, delete, exists, insert, select, update

from core.documents import Passage
from core.folding import text_hash
from core.labels import Labelling, Status, Task
from core.messages import FinSieveError, Message
from core.progress import Progress
from core.storage import remove
from db.acting import Person, acting_as
from db.batches import Piece
from db.decisions import Action, Decision, append_decisions
from db.jobs import Kind, enqueue_in
from db.states import PassageState, states_where
from db.tables import documents, imports, passages
from db.workspace import Workspace


@dataclass
class Loaded:
    documents: int = 0
    passages: int = 0
    labelled: int = 0  # passages that got labels, or "nothing here", from the file


@contextmanager
def claimed(file: Path) -> Iterator[None]:
    """Raises filelock's `Timeout` if a living process is loading this file."""
    lock = file.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        yield
    if not file.exists():
        remove(lock)


def _options(connection: Connection, import_id: int) -> dict[str, Any]:
    return connection.scalar(select(imports.c.options).where(imports.c.id == import_id)) or {}


def load(workspace: Workspace, import_id: int, name: str, progress: Progress) -> Loaded:
    """Store the batches that are not yet stored. The caller has claimed the import's file."""
    with workspace.reading() as connection:
        options = _options(connection, import_id)
    loaded, own = Loaded(), imports.c.id == import_id
    if "file" not in options:
        return loaded
    file, asked = workspace.incoming / options["file"], False
    with file.open("rb") as lines:
        for number, line in enumerate(lines):
            if number < options["stored"]:
                continue
            # Parsing and hashing come before the transaction, which leaves a gap for reviewers.
            batch = [Piece(*piece) for piece in json.loads(line)]
            hashes = {row[-1]: text_hash(row[-1]) for piece in batch for row in piece.rows}
            with acting_as(Person(options.get("author"))), workspace.writing() as connection:
                if _options(connection, import_id) != options:
                    raise FinSieveError(
                        "{name} stopped loading: a deletion or a restore came in between.",
                        name=name,
                    )
                _store(connection, import_id, batch, hashes, loaded)
                options = options | {"stored": number + 1}
                connection.execute(update(imports).where(own).values(options=options))
                if loaded.passages and not asked:
                    asked = bool(enqueue_in(connection, Kind.SUGGEST, {}))
            progress(Message("Storing {name}", name=name), number + 1, options["batches"])
    with workspace.writing() as connection:
        if _options(connection, import_id) == options:
            connection.execute(update(imports).where(own).values(finished=True, options={}))
        empty = ~exists().where(documents.c.import_id == import_id)
        if not connection.execute(delete(imports).where(own, empty)).rowcount:
            enqueue_in(connection, Kind.SUGGEST, {})
    remove(file)
    return loaded


def _store(
    connection: Connection,
    import_id: int,
    batch: Sequence[Piece],
    hashes: dict[str, int],
    loaded: Loaded,
) -> None:
    query = select(documents.c.fingerprint, documents.c.id, documents.c.import_id).where(
        documents.c.fingerprint.in_({piece.fingerprint for piece in batch})
    )
    known = set(connection.scalars(query))
    new = [
        piece.document | {"import_id": import_id}
        for piece in batch
        if piece.document and piece.fingerprint not in known
    ]
    if new:
        connection.execute(insert(documents), new)
    stored = {key: (own_id, owner) for key, own_id, owner in connection.execute(query)}
    rows: list[dict[str, Any]] = []
    labelled: dict[int, list[Passage]] = {}
    for piece in batch:
        if piece.fingerprint not in stored:  # the rest of another import's document, now deleted
            continue
        document_id, owner = stored[piece.fingerprint]
        if owner == import_id:
            rows += [
                {
                    "document_id": document_id,
                    "start": start,
                    "end": end,
                    "page": page,
                    "tabular": tabular,
                    "text": text,
                    "text_hash": hashes[text],
                }
                for start, end, page, tabular, text in piece.rows
            ]
        if piece.labellings:
            labelled.setdefault(document_id, []).extend(piece.passages())
    if rows:
        connection.execute(insert(passages), rows)
    loaded.documents += len(new)
    loaded.passages += len(rows)
    for task in {Task(task) for piece in batch for _, task, *_ in piece.labellings}:
        loaded.labelled += _store_labels(connection, task, labelled)


def _given(state: PassageState, own: Sequence[Passage]) -> Labelling:
    """What a file says of a stored passage, though it may split the document in other places."""
    met = [one for one in own if one.span.overlaps(state.span)]
    parts = [one.labelling(state.task) for one in met]
    labels = [
        one for part in parts for one in part.labels if one.anchor.start in range(*state.span)
    ]
    whole = met and met[0].span.start <= state.span.start and state.span.end <= met[-1].span.end
    covers = frozenset.intersection(*(part.covers for part in parts)) if whole else frozenset()
    return Labelling(tuple(labels), covers)


def _store_labels(connection: Connection, task: Task, labelled: dict[int, list[Passage]]) -> int:
    """A file adds only the kinds on which nobody has decided, so no decision is overwritten."""
    within = (
        passages.c.document_id.in_(labelled),
        passages.c.end > min(own[0].span.start for own in labelled.values()),
        passages.c.start < max(own[-1].span.end for own in labelled.values()),
    )
    made = []
    for state in states_where(connection, task, *within):
        given = _given(state, labelled[state.document_id])
        merged = state.decided.completed_by(given.labels)
        merged = replace(merged, covers=merged.covers | given.covers)
        if merged != state.decided and not state.unsettled:
            made.append(imported_decision(state, merged))
    append_decisions(connection, task, made)
    return len(made)


def imported_decision(state: PassageState, labelling: Labelling) -> Decision:
    in_bulk = any(one.status is Status.BULK for one in labelling.labels)
    return Decision(
        passage_id=state.id,
        action=Action.IMPORT,
        origin=state.origin or (Action.BULK if in_bulk else Action.IMPORT),
        labelling=labelling,
        previous_id=state.decision_id,
        flag=state.flag,
    )
