"""Import a file: its documents and the labels that it brings, or the edits made to an export."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from filelock import Timeout
from sqlalchemy import Connection, insert, select

from core.documents import Document, content_id
from core.formats.edited_rows import edited_rows
from core.formats.reading import read_documents
from core.formats.source import Reading, Source
from core.messages import FinSieveError, Message
from core.progress import Progress, silent
from core.storage import remove, write_faults_named, written_whole
from db.acting import acting
from db.batches import distinct, in_batches
from db.columns import compact_json
from db.edits import store_edits
from db.event_types import extend_schema_in
from db.loading import Loaded, claimed, load
from db.tables import documents, imports
from db.workspace import Workspace


@dataclass(kw_only=True)
class ImportReport(Loaded):
    name: str
    known: int = 0  # documents that were stored already
    outcome: Message | None = None  # of an edited export, which brings no documents

    @property
    def message(self) -> Message:
        if self.outcome:
            return self.outcome
        if not self.documents and not self.labelled:
            return Message(
                "{name}: nothing new; {known} documents were already stored.",
                name=self.name,
                known=self.known,
            )
        return Message(
            "{name}: {documents} new documents, {passages} passages, {labelled} labelled;"
            " {known} documents were already stored.",
            **vars(self),
        )


def import_file(
    workspace: Workspace, source: Source, reading: Reading, progress: Progress = silent
) -> ImportReport:
    """Check the whole file, then store it in short batches. Storing it twice adds nothing."""
    progress(Message("Checking {name}", name=source.name), 0, 0)
    if edited := edited_rows(source, reading):
        changed, outcome = store_edits(workspace, source.name, *edited)
        return ImportReport(name=source.name, labelled=changed, outcome=outcome)
    found = read_documents(source, reading)
    count = len(found)
    columns = list(dict.fromkeys(name for document in found for name in document.columns))
    with workspace.reading() as connection:
        keyed = distinct(_original(connection, one) if one.targets else one for one in found)
    file = workspace.incoming / f"{uuid.uuid4().hex}.jsonl"
    with claimed(file):
        batches = 0
        with write_faults_named(file), written_whole(file) as draft, draft.open("wb") as lines:
            for batch in in_batches(keyed):
                lines.write(compact_json(batch).encode() + b"\n")
                batches += 1
        del found, keyed
        options = {"file": file.name, "batches": batches, "stored": 0, "author": acting().email}
        adding = insert(imports).values(name=source.name, columns=columns, options=options)
        with workspace.writing() as connection:
            extend_schema_in(connection, {one.key: one.by_key for one in reading.schema.types})
            import_id = connection.execute(adding.returning(imports.c.id)).scalar_one()
        loaded = load(workspace, import_id, source.name, progress)
    return ImportReport(**vars(loaded), name=source.name, known=count - loaded.documents)


def _original(connection: Connection, document: Document) -> Document:
    """A `finnum` export of prose names the document that it came from, so it is no new one."""
    given = document.targets[0].fields.get("id")
    if not isinstance(given, str) or not connection.scalar(
        select(documents.c.id).where(documents.c.fingerprint == content_id(given, document.text))
    ):
        return document
    for passage in document.passages:
        # It has no rows for passages that nobody has reviewed, so it cannot vouch for them.
        for task, labelling in passage.labellings.items():
            passage.labellings[task] = replace(labelling, covers=frozenset())
    return replace(document, id=given)


def resume_imports(workspace: Workspace, progress: Progress = silent) -> None:
    """Finish each import whose process died. One that is loading is left to its process."""
    for file in sorted(workspace.incoming.glob("*.jsonl")):
        with suppress(Timeout, FinSieveError), claimed(file):
            for import_id, name in _loading_from(workspace, file.name):
                load(workspace, import_id, name, progress)
            remove(file)


def _loading_from(workspace: Workspace, file: str) -> Sequence[tuple[int, str]]:
    with workspace.reading() as connection:
        rows = connection.execute(select(imports).where(~imports.c.finished))
        return [(row.id, row.name) for row in rows if row.options.get("file") == file]
