"""Store a file's documents, and the labels that it brings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, insert, select, update

from core.documents import Document, Passage, content_id
from core.folding import text_hash
from core.formats.reading import read_documents
from core.formats.source import Reading, Source
from core.labels import Status, Task
from core.messages import Message
from core.progress import Progress, silent
from db.decisions import Action, Decision, append_decisions
from db.event_types import schema_in, store_schema
from db.states import states_where
from db.tables import documents, imports, passages
from db.workspace import Workspace

_BATCH = 500


@dataclass
class ImportReport:
    name: str
    documents: int = 0
    passages: int = 0
    labelled: int = 0  # passages that got labels, or "nothing here", from the file
    known: int = 0  # documents that were stored already

    @property
    def message(self) -> Message:
        return Message(
            "{name}: {documents} new documents, {passages} passages, {labelled} labelled;"
            " {known} documents were already stored.",
            **vars(self),
        )


def import_file(
    workspace: Workspace, source: Source, reading: Reading, progress: Progress = silent
) -> ImportReport:
    """Check the whole file, then store it in short batches. Storing it twice adds nothing."""
    found = read_documents(source, reading)
    report = ImportReport(source.name)
    columns = list(dict.fromkeys(name for document in found for name in document.columns))
    with workspace.writing() as connection:
        schema = schema_in(connection)
        for one in reading.schema.types:
            schema = schema.extended(one.key, [role.key for role in one.roles])
        store_schema(connection, schema)
        import_id = connection.execute(
            insert(imports).values(name=source.name, columns=columns).returning(imports.c.id)
        ).scalar_one()
    for start in range(0, len(found), _BATCH):
        _store(workspace, import_id, found[start : start + _BATCH], report)
        progress(Message("Storing {name}", name=source.name), start + _BATCH, len(found))
    with workspace.writing() as connection:
        connection.execute(update(imports).where(imports.c.id == import_id).values(finished=True))
    return report


def _store(
    workspace: Workspace, import_id: int, batch: Sequence[Document], report: ImportReport
) -> None:
    # Hashing comes before the transaction, which leaves a gap for reviewers' saves.
    keyed = {content_id(document.id, document.text): document for document in batch}
    texts = {one.span.of(document.text) for document in batch for one in document.passages}
    hashes = {text: text_hash(text) for text in texts}
    stored = select(documents.c.fingerprint, documents.c.id).where(
        documents.c.fingerprint.in_(keyed)
    )
    with workspace.writing() as connection:
        known = set(connection.scalars(stored))
        new = {key: document for key, document in keyed.items() if key not in known}
        document_rows = [
            {
                "import_id": import_id,
                "fingerprint": key,
                "record_id": document.id,
                "source": document.source,
                "company": document.company,
                "date": document.date,
                "columns": document.columns,
                "targets": [list(target) for target in document.targets] or None,
                "text": document.text,
            }
            for key, document in new.items()
        ]
        if document_rows:
            connection.execute(insert(documents), document_rows)
        ids = {row.fingerprint: row.id for row in connection.execute(stored)}
        passage_rows = [
            {
                "document_id": ids[key],
                "start": one.span.start,
                "end": one.span.end,
                "page": one.page,
                "tabular": one.tabular,
                "text": (text := one.span.of(document.text)),
                "text_hash": hashes[text],
            }
            for key, document in new.items()
            for one in document.passages
        ]
        if passage_rows:
            connection.execute(insert(passages), passage_rows)
        for task in Task:
            labelled = {
                ids[key]: own
                for key, document in keyed.items()
                if (own := [one for one in document.passages if task in one.labellings])
            }
            report.labelled += _store_labels(connection, task, labelled) if labelled else 0
    report.documents += len(new)
    report.passages += len(passage_rows)
    report.known += len(batch) - len(new)


def _store_labels(connection: Connection, task: Task, labelled: dict[int, list[Passage]]) -> int:
    """A file adds only the kinds on which nobody has decided, so no decision is overwritten."""
    made = []
    by_span = {(key, one.span): one for key, own in labelled.items() for one in own}
    for state in states_where(connection, task, passages.c.document_id.in_(labelled)):
        # A document that is stored already may have been split in other places than the file's.
        same = by_span.get((state.document_id, state.span))
        for passage in [same] if same else labelled[state.document_id]:
            if not passage.span.contains(state.span):
                continue
            given = passage.labelling(task)
            merged = state.decided.completed_by(
                one for one in given.labels if one.anchor.start in range(*state.span)
            )
            merged = replace(merged, covers=merged.covers | given.covers)
            if merged != state.decided:
                in_bulk = any(one.status is Status.BULK for one in merged.labels)
                made.append(
                    Decision(
                        passage_id=state.id,
                        action=Action.IMPORT,
                        origin=state.origin or (Action.BULK if in_bulk else Action.IMPORT),
                        labelling=merged,
                        previous_id=state.decision_id,
                        flag=state.flag,
                    )
                )
    append_decisions(connection, task, made)
    return len(made)
