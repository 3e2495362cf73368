"""Review: accept or reject each passage's suggestions."""

import streamlit as st

from core.labels import Label, Task
from db import review
from db.event_types import load_schema
from db.queues import next_passages
from db.states import PassageState
from pages.parts.alerts import faults_shown, stop_if_empty
from pages.parts.job_progress import suggestion_progress
from pages.parts.language import role_label, say, type_label
from pages.parts.session import current_workspace

workspace = current_workspace()
schema = load_schema(workspace)


def decide(seen: PassageState, labels: tuple[Label, ...]) -> None:
    with faults_shown():
        review.review(workspace, seen, labels)


st.title(say("Review"))
stop_if_empty()
suggestion_progress()
for state in next_passages(workspace, Task.EVENTS, 1):
    shown = state.with_suggestions(schema)
    st.text(state.text)
    for event in shown.shifted(-state.span.start).events:
        event_type = schema.by_key[event.type]
        with st.container(border=True):
            st.text(f"{type_label(event_type)}: {event.trigger.of(state.text)}")
            for one in event.arguments:
                st.text(f"{role_label(event_type.by_key[one.role])}: {one.span.of(state.text)}")
    st.button(say("Accept"), key=f"accept-{state.id}", on_click=decide, args=(state, shown.labels))
    st.button(say("Reject"), key=f"reject-{state.id}", on_click=decide, args=(state, ()))
if st.button(say("Undo")):
    review.undo(workspace, Task.EVENTS)
    st.rerun()
