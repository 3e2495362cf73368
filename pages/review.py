"""Review: accept or correct each passage's suggestions."""

import re

import streamlit as st

from core.labels import Task
from pages.parts.alerts import stop_if_empty
from pages.parts.bulk import bulk_accept_panel
from pages.parts.editor import editor
from pages.parts.filters import filter_controls, queue_picker
from pages.parts.job_progress import suggestion_progress
from pages.parts.language import say


def linked_passage() -> int | None:
    """Follow `?passage=ID&task=TASK`. A link chooses the task once; then the picker does."""
    passage, task = st.query_params.get("passage"), st.query_params.get("task")
    if (passage, task) != st.session_state.get("review-link") and task in list(Task):
        st.session_state.task = Task(task)
    st.session_state["review-link"] = (passage, task)
    if passage and not re.fullmatch(r"[1-9][0-9]{0,14}", passage):
        st.warning(say("This link names no passage."))
        return None
    return int(passage) if passage else None


heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title(say("Review"))
stop_if_empty()
with st.container():
    passage = linked_passage()
    narrowed = filter_controls(for_queue=True)
with heading:
    queue = queue_picker()
    bulk_accept_panel(narrowed)
editor(narrowed, queue, passage=passage)
suggestion_progress()
