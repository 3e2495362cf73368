"""Choose between the two tasks."""

import streamlit as st

from core.labels import Task
from core.messages import Message
from pages.parts.language import plain, say

TASK_NAMES = {Task.EVENTS: Message("Events"), Task.NUMERALS: Message("Numerals")}


def task_picker() -> Task:
    """The choice follows the user from page to page."""
    st.session_state.setdefault("task", Task.EVENTS)
    names = {task: plain(name) for task, name in TASK_NAMES.items()}
    chosen = st.segmented_control(
        say("Task"),
        list(Task),
        format_func=names.__getitem__,
        required=True,
        key="task",
        persist_state="session",
        label_visibility="collapsed",
    )
    return Task(chosen or Task.EVENTS)
