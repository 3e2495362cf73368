"""The records that a search finds, as of the last `regrouping.catch_up_records`."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, and_, exists, select

from core.labels import Stage, Status
from db.derived_tables import corrections, record_evidence, records
from db.exploring import Found, Rows, Search
from db.filters import Condition
from db.tables import documents, passages
from db.workspace import Workspace

_IS_EVIDENCE = and_(
    *(record_evidence.c[key] == records.c[key] for key in ("document_id", "number"))
)
_IS_CORRECTED = exists().where(
    corrections.c.earlier_id == records.c.document_id,
    corrections.c.earlier_number == records.c.number,
)
_REAL = (Stage.PLANNED, Stage.DONE)


def _conditions(search: Search) -> list[Condition]:
    narrowed, found = search.filter, list[Condition]()
    if narrowed.by_type:
        found.append(records.c.kind.in_(narrowed.types))
    if search.stage:
        found.append(records.c.stage == search.stage)
    if search.company:
        found.append(records.c.parties.icontains(search.company, autoescape=True))
    if search.decided is not None:
        is_open = records.c.status == Status.SUGGESTED
        found.append(~is_open if search.decided else is_open)
    if on_passages := narrowed.on_passages():
        told = select(passages.c.id).join_from(record_evidence, passages)
        found.append(told.where(_IS_EVIDENCE, *on_passages).correlate(records).exists())
    return found


class Records(Found):
    """Charts count a corrected record as its correction. Amounts leave out what came to nothing."""

    def __init__(self, workspace: Workspace, search: Search) -> None:
        super().__init__(workspace, records, _conditions(search))
        self._charted = [~_IS_CORRECTED]
        self._summed = [] if search.stage else [records.c.stage.in_(_REAL)]

    def rows(self, limit: int, offset: int = 0) -> Rows:
        """The most recently imported first, each with its source and its first passage."""
        page = self._page(
            records.c.document_id.desc(), records.c.number, limit=limit, offset=offset
        )
        own = (record_evidence.c[key] == page.c[key] for key in ("document_id", "number"))
        first = select(record_evidence.c.passage_id).where(*own).order_by("passage_id").limit(1)
        query = (
            select(page, documents.c.source, passages.c.id.label("passage_id"), passages.c.text)
            .join_from(page, documents, documents.c.id == page.c.document_id)
            .join(passages, passages.c.id == first.correlate(page).scalar_subquery())
            .order_by(page.c.document_id.desc(), page.c.number)
        )
        with self._workspace.reading() as connection:
            return connection.execute(query).all()


def evidence_of(workspace: Workspace, document_id: int, number: int) -> Rows:
    """Id, page and text of each passage."""
    query = (
        select(*passages.c["id", "page", "text"])
        .join_from(record_evidence, passages)
        .where(record_evidence.c.document_id == document_id, record_evidence.c.number == number)
    )
    with workspace.reading() as connection:
        return connection.execute(query.order_by(passages.c.id)).all()


def corrections_among(workspace: Workspace, ids: Sequence[int]) -> Sequence[Row[Any]]:
    """The corrections that these documents make or undergo."""
    either = corrections.c.document_id.in_(ids) | corrections.c.earlier_id.in_(ids)
    with workspace.reading() as connection:
        return connection.execute(select(corrections).where(either)).all()
