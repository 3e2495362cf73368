"""Explore's table of records, and the evidence of the one that is ticked."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from sqlalchemy import Row

from core.records.wording import is_party
from core.schema import Schema
from db.exploring import Search
from db.found_records import Records, corrections_among, evidence_of
from db.search_export import RECORDS
from pages.parts.findings_table import PAGE, paging_and_export, status_name, table_options
from pages.parts.label_names import STAGE_NAMES
from pages.parts.language import literal, plain, role_label, say
from pages.parts.session import current_workspace

Key = tuple[int, int]  # of a record: its document and its number

_MOST_SENTENCES = 100


def _by_role(said: Mapping[str, str], row: Row[Any], schema: Schema) -> str:
    roles = schema.by_key[row.kind].by_key
    return " · ".join(f"{role_label(roles[key])}: {words}" for key, words in said.items())


def _cells(
    row: Row[Any], schema: Schema, name: Callable[[str], str], *, corrected: bool
) -> dict[str, object]:
    roles, said = schema.by_key[row.kind].by_key, row.details["roles"]
    warnings = {
        say("Conflict"): row.details["conflicts"],
        say("Correction"): row.corrects,
        say("Corrected later"): corrected or row.details["corrected"],
    }
    return {
        "link": f"/review?passage={row.passage_id}&task=events",
        say("Type"): name(row.kind),
        say("Stage"): plain(STAGE_NAMES[row.stage]),
        "⚠": ", ".join(warning for warning, holds in warnings.items() if holds),
        say("Parties"): " · ".join(words for key, words in said.items() if is_party(roles[key])),
        say("Value"): row.amount,
        say("Unit"): row.unit or "",
        say("Date"): row.date or "",
        say("Status"): status_name(row.status),
        say("Confidence"): row.confidence,
        say("Details"): _by_role(said, row, schema),
        say("Sentence"): row.text,
        say("Source"): row.source,
    }


def _sentences(title: str, key: Key) -> None:
    rows = evidence_of(current_workspace(), *key)
    lines = [
        f"- [{say('Open')}](/review?passage={row.id}&task=events) "
        + (f"({say('page {page}', page=row.page)}) " if row.page else "")
        + literal(" ".join(row.text.split()))
        for row in rows[:_MOST_SENTENCES]
    ]
    st.markdown("\n".join([f"**{title}**", *lines]))
    if len(rows) > len(lines):
        words = say(
            "The first {shown:,} of {count:,} sentences. The export has them all.",
            shown=len(lines),
            count=len(rows),
        )
        st.caption(words)


def _evidence(row: Row[Any], schema: Schema, earlier: Mapping[Key, Key]) -> None:
    key = row.document_id, row.number
    st.text(_by_role(row.details["roles"], row, schema))
    if conflicts := row.details["conflicts"]:
        st.warning(literal(f"{say('Conflict')} · {_by_role(conflicts, row, schema)}"))
    _sentences(say("Evidence"), key)
    if key in earlier:
        _sentences(say("What it corrects"), earlier[key])
    for later in (new for new, old in earlier.items() if old == key):
        _sentences(say("The correction"), later)


def records_table(
    found: Records, search: Search, count: int, schema: Schema, name: Callable[[str], str]
) -> None:
    table = st.container()
    offset = paging_and_export(search, count, [RECORDS])
    rows = found.rows(PAGE, offset)
    links = corrections_among(current_workspace(), [row.document_id for row in rows])
    earlier = {(one.document_id, one.number): (one.earlier_id, one.earlier_number) for one in links}
    keys, replaced = [(row.document_id, row.number) for row in rows], set(earlier.values())
    cells = [
        _cells(row, schema, name, corrected=key in replaced)
        for key, row in zip(keys, rows, strict=True)
    ]
    # A tick is a row's place, which means nothing once the rows have changed.
    ticked = table.dataframe(
        pd.DataFrame(cells),
        key=f"records-{hash(tuple(keys))}",
        on_select="rerun",
        selection_mode="single-row",
        **table_options(len(rows)),
    ).selection.rows
    if ticked:
        with st.container(border=True):
            _evidence(rows[ticked[0]], schema, earlier)
    else:
        st.caption(say("Tick a row to read its evidence."))
