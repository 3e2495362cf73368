"""Store the edits that were made to an export in a spreadsheet: all of them, or none."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from core.formats.edited_labels import Edit, edits_of
from core.formats.edited_rows import EditedRow
from core.formats.refs import digest
from core.labels import Label, Labelling, Numeral, Status, Task, with_choices
from core.messages import FinSieveError, Message
from core.schema import Schema
from db.decisions import append_decisions
from db.event_types import schema_in
from db.loading import imported_decision
from db.opinions import gist
from db.states import PassageState, states_where
from db.tables import decisions, documents, passages
from db.workspace import Workspace

_BATCH = 500


def _by_document(connection: Connection, rows: Sequence[EditedRow]) -> dict[str, list[EditedRow]]:
    """By fingerprint. A row that the user added has only its id to go by."""
    named: dict[str, set[str]] = {}
    for row in rows:
        if row.ref:
            named.setdefault(row.cells["id"], set()).add(row.ref.document)
    others = {row.cells["id"] for row in rows} - named.keys()
    query = select(documents.c.record_id, documents.c.fingerprint)
    for record_id, key in connection.execute(query) if others else ():
        if record_id in others:
            named.setdefault(record_id, set()).add(key)
    grouped: dict[str, list[EditedRow]] = {}
    for row in rows:
        keys = {row.ref.document} if row.ref else named.get(row.cells["id"], set())
        if len(keys) != 1:
            raise FinSieveError(
                "The id “{id}” names {count} documents. Copy the id and the ref from a row of the"
                " document that you mean.",
                id=row.cells["id"],
                count=len(keys),
            ).at(row.place)
        grouped.setdefault(min(keys), []).append(row)
    return grouped


def _touched(
    connection: Connection, task: Task, schema: Schema, rows: Sequence[EditedRow]
) -> Iterator[tuple[PassageState, list[Edit]]]:
    grouped = _by_document(connection, rows)
    keys = list(grouped)
    for start in range(0, len(keys), _BATCH):
        wanted = keys[start : start + _BATCH]
        query = select(documents).where(documents.c.fingerprint.in_(wanted))
        stored = {row.fingerprint: row for row in connection.execute(query)}
        states: dict[int, list[PassageState]] = {row.id: [] for row in stored.values()}
        for state in states_where(connection, task, passages.c.document_id.in_(states)):
            states[state.document_id].append(state)
        for key in wanted:
            if key not in stored:
                raise FinSieveError(
                    "This row's document is not in this workspace. Import the original first."
                ).at(grouped[key][0].place)
            own = states[stored[key].id]
            known = {
                digest(label): label
                for state in own
                for label in (*schema.offered(state.suggested), *state.decided.labels)
            }
            yield from _by_passage(
                own, edits_of(task, grouped[key], stored[key].text, schema, known)
            )


def _by_passage(
    states: Sequence[PassageState], edits: Sequence[Edit]
) -> Iterator[tuple[PassageState, list[Edit]]]:
    """An edit that moves a label to another passage is a removal here and an addition there."""
    starts = [state.span.start for state in states]
    found: dict[int, list[Edit]] = {}
    for edit in edits:
        for label, half in (
            (edit.old, replace(edit, new=None)),
            (edit.new, replace(edit, old=None)),
        ):
            if label:
                index = max(bisect_right(starts, label.anchor.start) - 1, 0)
                if not states or label.anchor.start not in range(*states[index].span):
                    raise FinSieveError("This word lies outside every passage.").at(edit.place)
                found.setdefault(index, []).append(half)
    return ((states[index], own) for index, own in found.items())


def _edited(state: PassageState, edits: Sequence[Edit], schema: Schema) -> Labelling:
    """Labels that the file does not mention stay as they are."""
    old, new = {one.old for one in edits if one.old}, [one.new for one in edits if one.new]

    def gives_way(label: Label) -> bool:
        clashes = isinstance(label, Numeral) and any(one.anchor.overlaps(label.span) for one in new)
        return label in old or clashes

    kept = [one for one in state.decided.labels if one in new or not gives_way(one)]
    # A label that stays keeps its origin, and takes the stage that the file gives it.
    given = {one: one for one in new}
    kept = [with_choices(one, given.get(one)) for one in kept]
    labels = sorted(dict.fromkeys([*kept, *new]), key=lambda label: label.anchor)
    # A kind counts as checked once the file has settled every suggestion of it.
    shown = state.with_suggestions(schema).labels
    suggested = [one for one in shown if one.status is Status.SUGGESTED]
    left = {one.kind for one in suggested if not gives_way(one) and one not in new}
    settled = {one.kind for one in suggested} - left
    return Labelling(tuple(labels), state.decided.covers | settled)


def _has_changed_since(connection: Connection, state: PassageState, revision: int) -> bool:
    """A flag or a skip since the export is no decision on the labels."""
    if (state.decision_id or 0) <= revision:
        return False
    then = connection.execute(
        select(decisions.c.labels, decisions.c.covers)
        .where(decisions.c.passage_id == state.id, decisions.c.task == state.task)
        .where(decisions.c.id <= revision)
        .order_by(decisions.c.id.desc())
        .limit(1)
    ).first()
    before = Labelling(*then) if then else Labelling()
    return not _same(before, state.decided)


def _same(one: Labelling, other: Labelling) -> bool:
    return one.covers == other.covers and {*map(gist, one.labels)} == {*map(gist, other.labels)}


def _stale(places: Sequence[Message]) -> FinSieveError:
    return FinSieveError(
        "This passage was decided on after the file was exported, so the edit is out of date"
        " ({count} such passages in all). Nothing was stored. Delete its rows, or export again.",
        count=len(places),
    ).at(places[0])


def store_edits(
    workspace: Workspace, name: str, task: Task, rows: Sequence[EditedRow]
) -> tuple[int, Message]:
    """Returns how many passages changed, and what to tell the user."""
    exported_at = min((row.ref.revision for row in rows if row.ref), default=0)
    changed: dict[int, tuple[PassageState, Labelling, Message]] = {}
    stale, still_open = [], 0
    with workspace.reading() as connection:
        schema = schema_in(connection)
        for state, edits in _touched(connection, task, schema, rows):
            labelling = _edited(state, edits, schema)
            shown = labelling.completed_by(schema.offered(state.suggested)).labels
            gone = {one.old for one in edits} - set(labelling.labels)
            still_open += sum(one in gone for one in shown)
            if _same(labelling, state.decided):
                continue
            changed[state.id] = state, labelling, edits[0].place
            revision = min(exported_at if one.revision is None else one.revision for one in edits)
            if _has_changed_since(connection, state, revision):
                stale.append(edits[0].place)
    if stale:
        raise _stale(stale)
    ids = list(changed)
    with workspace.writing() as connection:
        for start in range(0, len(ids), _BATCH):
            batch, made = ids[start : start + _BATCH], []
            current = {s.id: s for s in states_where(connection, task, passages.c.id.in_(batch))}
            for seen, labelling, place in map(changed.__getitem__, batch):
                if seen.id not in current or current[seen.id].decided != seen.decided:
                    raise _stale([place])
                made.append(imported_decision(current[seen.id], labelling))
            append_decisions(connection, task, made)
    outcome = Message("{name}: your edits changed {count} passages.", name=name, count=len(changed))
    if still_open:
        outcome = Message(
            "{outcome} {count} suggestions that you rejected or moved stay open, until their"
            " passage's other suggestions are accepted or rejected too.",
            outcome=outcome,
            count=still_open,
        )
    return len(changed), outcome
