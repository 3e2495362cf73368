"""The choices about reading uploaded files, and a preview of what they give."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from core.formats.columns import Columns
from core.formats.edited_rows import edited_rows
from core.formats.folders import Found
from core.formats.preview import Preview, columns_found, preview
from core.formats.source import ENCODINGS, Reading, Source
from db.acting import acting
from db.event_types import load_schema
from pages.parts.alerts import faults_shown
from pages.parts.language import say
from pages.parts.session import current_workspace

Result = TypeVar("Result")


@dataclass
class Choices:
    """Columns are chosen once for all the tables that have the same header."""

    shared: dict[str, Any] = field(default_factory=dict)
    by_header: dict[tuple[str, ...], dict[str, Any]] = field(default_factory=dict)

    def reading(self, columns: Columns | None = None) -> Reading:
        own = self.by_header.get(columns.header, {}) if columns else {}
        return Reading(load_schema(current_workspace()), **self.shared, **own)

    def reading_for(self, source: Source) -> Reading:
        chosen = any(self.by_header.values())
        return self.reading(columns_found(source, self.reading()) if chosen else None)


def _remembered(slot: str, key: object, work: Callable[[], Result]) -> Result:
    """The page runs again at each click, and a large file takes seconds to read."""
    if st.session_state.get(slot, (None,))[0] != key:
        with st.spinner(say("Reading the file")):
            st.session_state[slot] = key, work()
    result: Result = st.session_state[slot][1]
    return result


def choose_and_preview(files: list[Found], upload: object) -> Choices:
    """`upload` changes whenever the files do."""
    choices = Choices(by_header=st.session_state.setdefault("import-columns", {}))
    schema = load_schema(current_workspace())
    which, encoding_box = st.columns([3, 1])
    at = which.selectbox(say("Preview"), range(len(files)), format_func=lambda at: files[at].name)
    encodings = {"": say("Detect"), **ENCODINGS}
    encoding = encoding_box.selectbox(say("Encoding"), encodings, format_func=encodings.__getitem__)
    choices.shared["encoding"] = encoding or None
    column_boxes, shown = st.container(), st.container()
    with st.expander(say("If the files have labels")):
        covers = st.multiselect(
            say("Event types that they were checked for"),
            [one.name for one in schema.active_types],
            placeholder=say("Those that occur in each file"),
        )
        extend = st.checkbox(
            say("Add event types and roles that are new"), disabled=not acting().lead
        )
        choices.shared |= {"covers": tuple(covers), "extend_schema": extend}
    with shown, faults_shown():
        key = (upload, at, encoding)
        source = _remembered("import-source", (upload, at), files[at].load)
        if _remembered("import-edited", key, partial(edited_rows, source, choices.reading())):
            st.info(say("This is an export of FinSieve's. Importing it applies your edits."))
            return choices
        columns = _remembered(
            "import-header", key, partial(columns_found, source, choices.reading())
        )
        if columns:
            with column_boxes:
                choices.by_header[columns.header] = _choose_columns(columns, choices)
        reading = choices.reading(columns)
        _show(
            _remembered(
                "import-preview", (key, replace(reading)), partial(preview, source, reading)
            )
        )
    return choices


def _choose_columns(found: Columns, choices: Choices) -> dict[str, Any]:
    """The options of a `Reading` that differ from what was found."""
    earlier, key = choices.by_header.get(found.header, {}), str(hash(found.header))
    wide, *boxes = st.columns([3, 2, 2, 2])
    usual: dict[str, Any] = {"text_columns": found.text}
    # A widget that is not drawn forgets its value, as when another file is previewed.
    st.session_state.setdefault(f"text-{key}", list(earlier.get("text_columns", found.text)))
    text = wide.multiselect(
        say("Text columns"), found.header, key=f"text-{key}", placeholder=say("Title, then body")
    )
    chosen: dict[str, Any] = {"text_columns": tuple(text)}
    singles = {
        "id_column": (say("Id column"), found.id),
        "company_column": (say("Company column"), found.company),
        "date_column": (say("Date column"), found.date),
    }
    none = say("(none)")
    for box, (option, (label, name)) in zip(boxes, singles.items(), strict=True):
        usual[option] = name
        st.session_state.setdefault(f"{option}-{key}", earlier.get(option, name))
        chosen[option] = box.selectbox(
            label, ["", *found.header], key=f"{option}-{key}", format_func=lambda one: one or none
        )
    return {option: value for option, value in chosen.items() if value != usual[option]}


def _show(seen: Preview) -> None:
    st.caption(
        say(
            "Documents: {documents:,} · Passages: {passages:,} · Labels: {labels:,}",
            documents=seen.documents,
            passages=seen.passages,
            labels=seen.labels,
        )
    )
    passage = say("Passage")
    table: dict[str, list[Any]] = {
        passage: [one.text for one in seen.first],
        say("Page"): [one.page for one in seen.first],
        say("Table row"): [one.tabular for one in seen.first],
        say("Company"): [one.company or "" for one in seen.first],
        say("Date"): [one.date or "" for one in seen.first],
        say("Labels"): [one.labels for one in seen.first],
    }
    st.dataframe(
        {name: cells for name, cells in table.items() if any(cells)},
        hide_index=True,
        height=min(320, 38 + 35 * len(seen.first)),
        column_config={passage: st.column_config.TextColumn(width=720)},
    )
