"""Explore's table: a page of rows, each with a link to the editor, and the export of them all."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st
from sqlalchemy import Row

from core.formats.writing import FORMATS
from core.labels import Status, Task
from core.schema import Schema
from db.exploring import Findings, Search
from db.search_export import TABLES
from pages.parts.downloads import search_address
from pages.parts.label_names import STATUS_NAMES
from pages.parts.language import plain, role_label, say

PAGE = 200


def status_name(status: str) -> str:
    name = STATUS_NAMES.get(Status(status))
    return plain(name) if name else say("Suggested")


def _cells(row: Row[Any], schema: Schema, name: Callable[[str], str]) -> dict[str, object]:
    figure = {say("Value"): row.amount, say("Unit"): row.unit or ""}
    if row.task == Task.EVENTS:
        roles = schema.by_key[row.kind].by_key
        words = (f"{role_label(roles[key])}: {word}" for key, word in row.arguments.items())
        own = {say("Date"): row.date or "", **figure}
        rest = {say("Trigger"): row.word, say("Arguments"): " · ".join(words)}
    else:
        own = {say("Numeral"): row.word, say("Claim"): row.claim, **figure}
        own |= {say("Metric"): row.metric or "", say("Period"): row.period or ""}
        rest = {}
    return {
        "link": f"/review?passage={row.passage_id}&task={row.task}",
        say("Type"): name(row.kind),
        say("Company"): row.company or "",
        **own,
        say("Status"): status_name(row.status),
        say("Confidence"): row.confidence,
        say("Sentence"): row.text,
        **rest,
        say("Source"): row.source,
    }


def paging_and_export(search: Search, count: int, formats: Sequence[str]) -> int:
    """Returns the offset of the chosen page."""
    with st.container(horizontal=True, vertical_alignment="center"):
        pages = math.ceil(count / PAGE)
        page = st.pagination(pages, key=f"page-{search}-{formats}") if pages > 1 else 1
        st.space("stretch")
        for format_name in formats:
            kind = FORMATS[format_name].suffix[1:].upper()
            label = say("Export all {count:,} as {kind}", count=count, kind=kind)
            st.link_button(label, search_address(format_name, search), icon=":material/download:")
    return (min(page, pages) - 1) * PAGE


def table_options(rows: int) -> dict[str, Any]:
    columns = {
        "link": st.column_config.LinkColumn("", display_text=say("Open"), pinned=True, width=60),
        say("Value"): st.column_config.NumberColumn(format="localized", width=115),
        say("Confidence"): st.column_config.NumberColumn(format="percent"),
        say("Sentence"): st.column_config.TextColumn(width="large"),
        say("Parties"): st.column_config.TextColumn(width=280),
    }
    height = min(388, 38 + 35 * rows)
    return {"column_config": columns, "hide_index": True, "placeholder": "", "height": height}


def findings_table(
    found: Findings, search: Search, count: int, schema: Schema, name: Callable[[str], str]
) -> None:
    table = st.container()
    rows = found.rows(PAGE, paging_and_export(search, count, TABLES[search.filter.task]))
    frame = pd.DataFrame([_cells(row, schema, name) for row in rows])
    table.dataframe(frame, **table_options(len(rows)))
    if search.stage:
        st.caption(say("The stage narrows records, and not their mentions."))
