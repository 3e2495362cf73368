"""Train: retrain with one click, watch it learn, compare it with the old model, or go back."""

import plotly.graph_objects as go
import streamlit as st

from core.labels import Task
from core.scores import HEADLINES
from db import jobs
from db.acting import acting
from db.decisions import Action
from db.jobs import Job, State
from db.models import list_versions
from db.settings import change_settings, load_settings
from db.trainers import last_trainer
from db.training_data import amounts_by_origin
from pages.parts.alerts import markdown, stop_if_empty
from pages.parts.comparison import comparison
from pages.parts.job_progress import job_progress
from pages.parts.language import literal, say
from pages.parts.session import current_workspace
from pages.parts.tasks import task_picker
from pages.parts.versions import activate_button, version_history
from trainer.estimates import estimate
from trainer.recipes import default_recipe

workspace = current_workspace()


def curves(task: Task, job: Job) -> None:
    def chart(title: str, names: tuple[str, ...]) -> go.Figure:
        epochs = list(range(1, len(job.curve) + 1))
        lines = [
            go.Scatter(x=epochs, y=[p.get(name) for p in job.curve], name=name) for name in names
        ]
        return go.Figure(lines).update_layout(
            title=title, height=280, xaxis={"title": say("Epoch"), "dtick": len(epochs) // 10 + 1}
        )

    if job.curve:
        loss, scores = st.columns(2)
        loss.plotly_chart(chart(say("Training loss"), ("loss",)))
        if any(HEADLINES[task][0] in point for point in job.curve):
            scores.plotly_chart(chart(say("Held-out F1"), HEADLINES[task]))


@st.fragment(run_every=1)
def running(task: Task) -> None:
    job = jobs.last_training(workspace, task)
    if job is None or not job.is_open:
        st.rerun()
    job_progress(job)
    st.caption(say("You can go on reviewing, or close the browser."))
    curves(task, job)


def data_by_origin(task: Task) -> int:
    """Shows what a retrain would use, and returns how many passages are labelled."""
    amounts = amounts_by_origin(workspace, task)
    origins = {
        Action.REVIEW: (say("Reviewed"), say("Train at full weight.")),
        Action.IMPORT: (say("Imported with labels"), say("Train at full weight.")),
        Action.BULK: (say("Accepted in bulk"), say("Train at half weight.")),
        None: (say("Not reviewed"), say("A sample of confident suggestions trains at low weight.")),
    }
    for column, (origin, (name, use)) in zip(st.columns(4), origins.items(), strict=True):
        column.metric(
            name, amounts[origin].passages if origin in amounts else 0, help=use, border=True
        )
    return sum(amount.passages for origin, amount in amounts.items() if origin)


def options(default: str) -> str:
    """Returns the chosen recipe."""
    recipes = {
        "quick": say("New heads on the frozen encoder. Minutes on a CPU."),
        "full": say("Fine-tunes the encoder too. Best on a GPU."),
        "paper": say("The published ensemble, from scratch. Needs a GPU and thousands of labels."),
    }
    with st.popover(say("Options")):
        names = list(recipes)
        recipe = st.radio(
            say("Recipe"), names, names.index(default), captions=list(recipes.values())
        )
        st.number_input(
            say("Retrain by itself after this many decisions (0: never)"),
            min_value=0,
            step=50,
            value=load_settings(workspace).retrain_after,
            key="retrain_after",
            disabled=not acting().lead,
            on_change=lambda: change_settings(
                workspace, retrain_after=st.session_state.retrain_after
            ),
        )
    return recipe


st.title(say("Train"))
stop_if_empty()
task = task_picker()
job, trainer, labelled = (
    jobs.last_training(workspace, task),
    last_trainer(workspace),
    data_by_origin(task),
)
versions = [version for version in list_versions(workspace) if version.task is task]
with st.container(horizontal=True, vertical_alignment="center"):
    clicked = st.button(
        say("Retrain"), type="primary", disabled=not labelled or bool(job and job.is_open)
    )
    recipe = options(default_recipe(on_gpu=bool(trainer and trainer.card)))
    expected = estimate(workspace, task, recipe)
    facts = [
        say("Model {id} is active.", id=next(one.id for one in versions if one.active)),
        say("Runs on {device}.", device=literal(trainer.device if trainer else "CPU")),
        say("About {minutes} min.", minutes=max(round(expected.seconds / 60), 1)),
        ""
        if expected.measured
        else say("That is a first guess; later ones use this machine's speed."),
    ]
    st.caption(" ".join(facts) if labelled else say("Review or import some labels first."))
if clicked:
    jobs.request_training(workspace, task, recipe=recipe)
    st.rerun()

if job and job.is_open:
    running(task)
elif job and job.message:
    # A starter or an imported model may be newer than the one that the job made.
    newest = next((one for one in versions if "outcome" in one.report), versions[0])
    waiting = job.state == State.DONE and not newest.report.get("activated", True)
    alerts = {State.FAILED: st.error, State.DONE: st.info if waiting else st.success}
    alerts.get(State(job.state), st.info)(markdown(job.message))
    if waiting:
        activate_button(newest, key="newest")
    if job.state == State.DONE:
        comparison(newest, key="newest")
    curves(task, job)
version_history(versions)
