"""Which documents state figures of which company. It is worked out when a page first asks."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, delete, func, insert, select

from core.documents import Document, Passage
from core.forecasts.figures import Figure
from core.forecasts.reading import may_state_figures
from core.forecasts.standing import Ruling, standing_figures
from core.labels import Task
from core.records.names import name_key
from core.spans import Span
from db.figure_rulings import rulings_of
from db.forecast_tables import reported_companies, reported_up_to
from db.states import states_where
from db.tables import documents, imports, passages
from db.workspace import Workspace

_CHUNK, _CHUNK_CHARACTERS = 1000, 200_000


class Report(NamedTuple):
    id: int
    document: Document
    passage_ids: dict[Span, int]
    figures: list[Figure]
    rulings: dict[int, Ruling]


class Company(NamedTuple):
    key: str
    name: str
    documents: int


def reports_in(connection: Connection, ids: Sequence[int], currency: str | None) -> list[Report]:
    own: dict[int, dict[int, Passage]] = {one: {} for one in ids}
    for state in states_where(connection, Task.NUMERALS, passages.c.document_id.in_(ids)):
        labelled = {Task.NUMERALS: state.decided}
        own[state.document_id][state.id] = Passage(state.span, labelled, state.page)
    rulings = rulings_of(connection, documents.c.id.in_(ids))
    reports = []
    for row in connection.execute(select(documents).where(documents.c.id.in_(ids))):
        found = list(own[row.id].values())
        document = Document(
            row.record_id, row.text, row.source, found, company=row.company, date=row.date
        )
        ruled = rulings.get(row.fingerprint, {})
        passage_ids = {one.span: key for key, one in own[row.id].items()}
        figures = standing_figures(document, ruled, currency)
        reports.append(Report(row.id, document, passage_ids, figures, ruled))
    return reports


def list_companies(connection: Connection, reports: Iterable[Report]) -> None:
    names = {
        (report.id, name_key(one.company)): one.company
        for report in reports
        for one in reversed(report.figures)
    }
    ids = {document_id for document_id, _ in names}
    connection.execute(delete(reported_companies).where(reported_companies.c.document_id.in_(ids)))
    kept = set(connection.scalars(select(documents.c.id).where(documents.c.id.in_(ids))))
    rows = [{"document_id": i, "key": key, "name": names[i, key]} for i, key in names if i in kept]
    if rows:
        connection.execute(insert(reported_companies), rows)


def _imports_read() -> Select[Any, Any]:
    reached = func.coalesce(reported_up_to.c.document_id, 0)
    finished = select(imports.c.id, reached).outerjoin(reported_up_to).where(imports.c.finished)
    return finished.order_by(imports.c.id.desc())


def _unread(import_id: int, reached: int, *columns: Any) -> Select[Any]:
    return select(*columns).where(documents.c.import_id == import_id, documents.c.id > reached)


def _read_chunk(workspace: Workspace, import_id: int, reached: int) -> int:
    """Returns the last document that is now read."""
    query = _unread(import_id, reached, documents.c.id, documents.c.text)
    last, size, ids = reached, 0, []
    with workspace.reading() as connection:
        for row in connection.execute(query.order_by(documents.c.id).limit(_CHUNK)).all():
            last, size = row.id, size + len(row.text)
            ids += [row.id] if may_state_figures(row.text) else []
            if size > _CHUNK_CHARACTERS:
                break
        reports = reports_in(connection, ids, None)
    if last != reached:
        with workspace.writing() as connection:
            if connection.scalar(select(imports.c.finished).where(imports.c.id == import_id)):
                list_companies(connection, reports)
                mark = reported_up_to.c.import_id == import_id
                connection.execute(delete(reported_up_to).where(mark))
                connection.execute(
                    insert(reported_up_to).values(import_id=import_id, document_id=last)
                )
    return last


def read_new_documents(workspace: Workspace, *, seconds: float = float("inf")) -> int:
    """From the newest import back, for about this long. Returns how many documents are left."""
    deadline, left = time.monotonic() + seconds, 0
    with workspace.reading() as connection:
        marks = connection.execute(_imports_read()).all()
    for import_id, reached in marks:
        while time.monotonic() < deadline:
            before, reached = reached, _read_chunk(workspace, import_id, reached)
            if reached == before:
                break
        else:
            with workspace.reading() as connection:
                left += connection.scalar(_unread(import_id, reached, func.count())) or 0
    return left


def companies(workspace: Workspace) -> list[Company]:
    """Those with the most documents first, each under its commonest spelling."""
    own = reported_companies.c
    query = select(own.key, own.name, func.count()).group_by(own.key, own.name)
    names, counts = dict[str, str](), Counter[str]()
    with workspace.reading() as connection:
        for key, name, count in connection.execute(query.order_by(func.count().desc(), own.name)):
            names.setdefault(key, name)
            counts[key] += count
    listed = [Company(key, names[key], count) for key, count in counts.most_common()]
    return sorted(listed, key=lambda one: not one.key)
