"""The trainer's open jobs, with progress, time left and a way to cancel."""

from datetime import timedelta

import streamlit as st

from core.messages import Message
from db import jobs
from db.acting import acting
from db.columns import now
from db.jobs import Job, Kind, State
from pages.parts.alerts import markdown
from pages.parts.language import say
from pages.parts.session import current_workspace

_START = timedelta(seconds=5)  # which a trainer may need, beside an app that has just started


def job_progress(job: Job) -> None:
    text = markdown(job.message or Message("Waiting for the trainer"))
    if now() - job.created_at > _START and not current_workspace().database.has_trainer():
        text = say("No trainer is running, so jobs wait.")
    elif job.seconds_left is not None:
        text += " · " + say("{time} left", time=timedelta(seconds=round(job.seconds_left)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction or 0.0, text=text)
        st.button(
            say("Cancel"),
            key=f"cancel-{job.id}",
            disabled=job.cancel_requested or (job.is_a_leads and not acting().lead),
            on_click=jobs.cancel,
            args=(current_workspace(), job.id),
        )


@st.fragment(run_every=1)
def suggestion_progress() -> None:
    """The suggest job while it runs; why it stopped, if it did not finish."""
    workspace = current_workspace()
    recent = jobs.recent_jobs(workspace, Kind.SUGGEST, limit=2)
    if running := [job for job in recent if job.is_open]:
        job_progress(running[-1])
    elif recent and recent[0].state != State.DONE and recent[0].message:
        st.warning(say("Suggesting stopped:") + " " + markdown(recent[0].message))
        if st.button(say("Suggest again")):
            jobs.request_suggestions(workspace)
