"""Narrow what a page shows, and choose a queue. The choices follow the user from page to page."""

import streamlit as st

from core.labels import Task
from core.messages import Message
from db.event_types import load_schema
from db.filters import Filter, column_names, source_names
from db.queues import Queue
from pages.parts.language import plain, say, type_label
from pages.parts.session import current_workspace
from pages.parts.tasks import task_picker

QUEUE_NAMES = {
    Queue.INFORMATIVE: Message("Most informative first"),
    Queue.CONFIDENT: Message("Most confident first"),
    Queue.DOCUMENT: Message("Document order"),
    Queue.FLAGGED: Message("Flagged passages"),
    Queue.DISAGREEING: Message("Model now disagrees"),
}


def _type_picker() -> frozenset[str]:
    names = {one.key: type_label(one) for one in load_schema(current_workspace()).active_types}
    chosen = st.multiselect(
        say("Event types"),
        list(names),
        format_func=names.__getitem__,
        placeholder=say("All event types"),
        key="filter-types",
        persist_state="session",
        label_visibility="collapsed",
    )
    return frozenset(chosen)


def _one_of(label: str, options: list[str], key: str) -> str:
    chosen = st.selectbox(
        label, options, index=None, placeholder=say("Any"), key=key, persist_state="session"
    )
    return chosen or ""


def filter_controls(*, for_queue: bool = False) -> Filter:
    workspace = current_workspace()
    with st.container(horizontal=True, vertical_alignment="center"):
        task = task_picker()
        types, claims_only = frozenset[str](), False
        if task is Task.EVENTS:
            types = _type_picker()
        else:
            claims_only = st.toggle(say("Claims only"), key="claims", persist_state="session")
        text = st.text_input(
            say("Search the text"),
            placeholder=say("Search the text"),
            icon=":material/search:",
            key="filter-text",
            persist_state="session",
            label_visibility="collapsed",
        )
        in_use = sum(bool(st.session_state.get(key)) for key in ("filter-source", "filter-column"))
        label = say("More filters") + (f" ({in_use})" if in_use else "")
        with st.popover(label, icon=":material/filter_list:", key="filter-more"):
            source = _one_of(say("From source"), source_names(workspace), "filter-source")
            column = _one_of(say("Imported column"), column_names(workspace), "filter-column")
            value = st.text_input(
                say("The column holds"),
                disabled=not column,
                key="filter-value",
                persist_state="session",
            )
            routine = for_queue and st.toggle(
                say("Include disclaimers, list numbers and ticker quotes"),
                key="filter-boilerplate",
                persist_state="session",
            )
    return Filter(task, types, source, text.strip(), column, value.strip(), claims_only, routine)


def queue_picker() -> Queue:
    names = {queue: plain(name) for queue, name in QUEUE_NAMES.items()}
    chosen = st.selectbox(
        say("Queue"),
        list(Queue),
        format_func=names.__getitem__,
        key="queue",
        persist_state="session",
        label_visibility="collapsed",
        width=230,
    )
    return chosen or Queue.INFORMATIVE
