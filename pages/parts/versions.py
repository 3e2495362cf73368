"""A task's model versions: roll back, look inside, move and prune."""

from pathlib import Path

import streamlit as st

from core.scores import HEADLINES
from db import model_files, models
from db.acting import acting
from db.models import LOG, ModelVersion
from pages.parts.alerts import faults_shown
from pages.parts.comparison import comparison
from pages.parts.language import literal, say
from pages.parts.session import current_workspace

_LISTED = 20


def activate_button(version: ModelVersion, *, key: str) -> None:
    label = say("Activate model {id}", id=version.id)
    offered = acting().lead and not (version.active or version.pruned)
    if offered and st.button(label, key=f"activate-{key}"):
        with faults_shown():
            models.activate(current_workspace(), version.id)
            st.rerun()


@st.dialog(" ", width="large")
def _details(version: ModelVersion) -> None:
    st.subheader(say("Model {id}", id=version.id))
    comparison(version, key="details")
    shown = ("data", "settings", "parent", "device", "seconds")
    if facts := {name: version.report[name] for name in shown if name in version.report}:
        st.json(facts, expanded=1)
    if (log := version.model.path / LOG).exists():
        st.code(log.read_text(encoding="utf-8"), language=None, height=200)
    if (card := version.model.path / "README.md").exists() and version.recipe == models.STARTER:
        st.markdown(card.read_text(encoding="utf-8"))
    if not acting().lead:
        return
    folder = st.text_input(say("Export to a new folder on the machine that runs FinSieve"))
    if st.button(say("Export model"), disabled=not folder):
        with faults_shown():
            model_files.export_model(current_workspace(), version.id, Path(folder).expanduser())
            st.success(say("Exported to {folder}.", folder=literal(folder)))


def _upkeep() -> None:
    workspace = current_workspace()
    with st.container(horizontal=True):
        with st.popover(say("Import a model")), faults_shown():
            folder = st.text_input(say("An exported model's folder"))
            if st.button(say("Import model"), disabled=not folder):
                model_files.import_model(workspace, Path(folder).expanduser())
                st.rerun()
        with st.popover(say("Free disk space")), faults_shown():
            keep = st.number_input(say("Newest versions to keep for each task"), 0, value=3)
            st.caption(say("Active models and starters stay. The others cannot be brought back."))
            if st.button(say("Delete older versions and cached features")):
                model_files.prune(workspace, keep)
                st.rerun()


def version_history(versions: list[ModelVersion]) -> None:
    st.subheader(say("Versions"))
    for version in [one for one in versions if not one.pruned][:_LISTED]:
        scores = version.report.get("new", {})
        facts = [version.recipe, f"{version.created_at.astimezone():%Y-%m-%d %H:%M}"]
        facts += [f"{name} {scores[name]:.1f}" for name in HEADLINES[version.task] if scores]
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{say('Model {id}', id=version.id)}**", width="content")
            if version.active:
                st.badge(say("Active"), icon=":material/check:", color="green")
            st.caption(literal(" · ".join(facts)))
            activate_button(version, key=str(version.id))
            if st.button(say("Details"), key=f"details-{version.id}"):
                _details(version)
    if acting().lead:
        _upkeep()
