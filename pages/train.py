"""Train: retrain with one click, watch it learn, and compare the new model with the old."""

import plotly.graph_objects as go
import streamlit as st

from core.labels import Task
from core.scores import HEADLINES
from db import jobs, models
from db.jobs import Job, Kind, State
from db.summary import summarise
from pages.parts.alerts import markdown, stop_if_empty
from pages.parts.job_progress import job_progress
from pages.parts.language import say
from pages.parts.session import current_workspace
from pages.parts.tasks import task_picker

workspace = current_workspace()


def last_job(task: Task) -> Job | None:
    recent = jobs.recent_jobs(workspace, Kind.TRAIN, limit=20)
    return next((job for job in recent if job.options["task"] == task), None)


def curves(task: Task, job: Job) -> None:
    epochs = [point["epoch"] for point in job.curve]
    loss, scores = st.columns(2)
    figure = go.Figure(go.Scatter(x=epochs, y=[point["loss"] for point in job.curve]))
    loss.plotly_chart(figure.update_layout(title=say("Training loss"), height=300))
    lines = [
        go.Scatter(x=epochs, y=[point.get(name) for point in job.curve], name=name)
        for name in HEADLINES[task]
    ]
    scores.plotly_chart(go.Figure(lines).update_layout(title=say("Held-out F1"), height=300))


@st.fragment(run_every=1)
def running(task: Task) -> None:
    job = last_job(task)
    if job is None or not job.is_open:
        st.rerun()
    job_progress(job)
    curves(task, job)


def comparison(version: models.ModelVersion) -> None:
    report = version.report
    names = {"old": report["compared_with"], "new": version.id}
    bars = [
        go.Bar(x=list(report[key]), y=list(report[key].values()), name=say("Model {id}", id=name))
        for key, name in names.items()
    ]
    title = say("Old against new, on {count} held-out passages", count=report["held_out"])
    st.plotly_chart(go.Figure(bars).update_layout(title=title, height=320))


st.title(say("Train"))
stop_if_empty()
task = task_picker()
job, reviewed = last_job(task), summarise(workspace).tasks[task].reviewed
versions = [version for version in models.list_versions(workspace) if version.task is task]
active = next(version for version in versions if version.active)
st.write(say("Model {id} is active. {count} passages are labelled.", id=active.id, count=reviewed))
if st.button(say("Retrain"), type="primary", disabled=not reviewed or bool(job and job.is_open)):
    jobs.request_training(workspace, task)
    st.rerun()
if job and job.is_open:
    running(task)
elif job and job.message:
    (st.error if job.state == State.FAILED else st.info)(markdown(job.message))
    if job.curve:
        curves(task, job)
newest = versions[0]
if newest.report.get("new"):
    comparison(newest)
if not newest.active:
    label = say("Activate model {id}", id=newest.id)
    st.button(label, on_click=models.activate, args=(workspace, newest.id))
