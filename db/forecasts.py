"""Look up a company's figures, and accept, correct or dismiss one."""

from collections.abc import Mapping

from sqlalchemy import insert, select

from core.forecasts.corrections import changes_in
from core.forecasts.figures import Figure, Standing
from core.forecasts.standing import OF_A_DOCUMENT, WHOLE_DOCUMENT, Ruling
from core.messages import FinSieveError
from db.acting import acting
from db.forecast_index import Report, list_companies, reports_in
from db.forecast_tables import figure_decisions, reported_companies
from db.settings import load_settings
from db.workspace import Workspace

MOST_REPORTS = 100
_UNRULED = Ruling(Standing.UNCHECKED, {})


def reports_on(workspace: Workspace, key: str) -> list[Report]:
    """The most recently imported documents that state figures of a company."""
    own, currency = reported_companies.c, load_settings(workspace).currency
    query = select(own.document_id).where(own.key == key).order_by(own.document_id.desc())
    with workspace.reading() as connection:
        return reports_in(connection, connection.scalars(query.limit(MOST_REPORTS)).all(), currency)


def _append(workspace: Workspace, seen: Report, rulings: Mapping[int, Ruling]) -> None:
    currency = load_settings(workspace).currency
    with workspace.writing() as connection:
        current = next(iter(reports_in(connection, [seen.id], currency)), None)
        if not current or any(current.rulings.get(at) != seen.rulings.get(at) for at in rulings):
            raise FinSieveError("This figure has been changed meanwhile. Open it again.")
        shared = {"document_id": seen.id, "author": acting().email}
        rows = [one._asdict() | shared | {"start": start} for start, one in rulings.items()]
        connection.execute(insert(figure_decisions), rows)
        list_companies(connection, reports_in(connection, [seen.id], currency))


def rule_on(workspace: Workspace, seen: Report, figure: Figure, standing: Standing) -> None:
    """Accept or dismiss it, which keeps its corrections, or put it back as it was read."""
    changes = seen.rulings.get(figure.start, _UNRULED).changes
    if standing is Standing.ACCEPTED and changes:
        standing = Standing.CORRECTED
    ruling = _UNRULED if standing is Standing.UNCHECKED else Ruling(standing, changes)
    _append(workspace, seen, {figure.start: ruling})


def correct(
    workspace: Workspace,
    seen: Report,
    figure: Figure,
    typed: Mapping[str, str],
    *,
    whole_document: bool = True,
) -> None:
    """With `whole_document`, a new company, author or date holds for all of its figures."""
    changes = changes_in(figure, typed)
    shared = {name: changes[name] for name in OF_A_DOCUMENT if whole_document and name in changes}
    earlier = seen.rulings.get(figure.start, _UNRULED).changes
    own = {name: text for name, text in {**earlier, **changes}.items() if name not in shared}
    rulings = {figure.start: Ruling(Standing.CORRECTED if own else Standing.ACCEPTED, own)}
    if shared:
        before = seen.rulings.get(WHOLE_DOCUMENT, _UNRULED).changes
        rulings[WHOLE_DOCUMENT] = Ruling(Standing.CORRECTED, {**before, **shared})
    _append(workspace, seen, rulings)
