"""Team: who has reviewed what, how far two reviewers agree, and the differences to settle."""

import streamlit as st

from core.labels import Task
from db.acting import acting
from db.agreement import Agreement, agreement, reviews_by_author, settle_waiting
from db.event_types import load_schema
from db.opinions import Unsettled
from db.settings import change_settings, load_settings
from pages.parts.admission import members
from pages.parts.language import say
from pages.parts.session import current_workspace
from pages.parts.settling import differences_section, type_name
from pages.parts.tasks import task_picker

workspace = current_workspace()


def share_setting() -> None:
    # Set on every run, so that a tab never shows, or saves, a share that was changed elsewhere.
    st.session_state["double-review"] = load_settings(workspace).double_review
    st.number_input(
        say("Share of passages that two people review (%)"),
        min_value=0,
        max_value=100,
        step=5,
        key="double-review",
        on_change=lambda: change_settings(
            workspace, double_review=st.session_state["double-review"]
        ),
        disabled=not acting().lead,
        help=say("They stay out of training and accepted exports until they are settled."),
        width=320,
    )


def totals(task: Task, found: Agreement) -> None:
    compared, agreed, differing, waiting = st.columns(4)
    share = f"{found.agreed / found.compared:.0%}" if found.compared else "—"
    compared.metric(say("Reviewed twice"), found.compared, border=True)
    agreed.metric(say("In full agreement"), share, border=True)
    differing.metric(say("To settle"), found.unsettled[Unsettled.DIFFERING], border=True)
    waiting.metric(say("Awaiting a second review"), found.unsettled[Unsettled.WAITING], border=True)
    if acting().lead and found.unsettled[Unsettled.WAITING]:
        with waiting.popover(say("Stop waiting"), width="stretch"):
            st.write(say("Each of these passages takes its first reviewer's answer as its labels."))
            st.button(
                say("Let the first reviews stand"), on_click=settle_waiting, args=(workspace, task)
            )


def agreement_table(task: Task, found: Agreement) -> None:
    st.subheader(say("Agreement by type"))
    if not found.by_type:
        st.caption(say("No label has been reviewed by two people yet."))
        return
    schema = load_schema(workspace)
    anchored = say("Same trigger") if task is Task.EVENTS else say("Same category")
    identical = say("Same in every detail")
    rows = [
        {
            say("Type of label"): type_name(schema, task, key),
            say("Labels given"): counts.labels,
            anchored: 100 * counts.anchored / counts.labels,
            identical: 100 * counts.identical / counts.labels,
        }
        for key, counts in sorted(found.by_type.items(), key=lambda pair: -pair[1].labels)
    ]
    bar = st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100)
    st.dataframe(rows, hide_index=True, column_config={anchored: bar, identical: bar})
    st.caption(say("The share of both reviewers' labels that the other gave too (pairwise F1)."))


def people_table(task: Task) -> None:
    st.subheader(say("People"))
    roles = {}
    if listed := members():
        roles = dict.fromkeys(listed.analysts, say("Analyst"))
        roles |= dict.fromkeys(listed.leads, say("Lead"))
    counts = {email: (count, last) for email, count, last in reviews_by_author(workspace, task)}
    rows = []
    for email in sorted(roles.keys() | counts.keys()):
        count, last = counts.get(email, (0, None))
        rows.append(
            {
                say("Person"): email,
                say("Role in the team"): roles.get(email, say("No longer on the team")),
                say("Passages reviewed"): count,
                say("Last review"): f"{last.astimezone():%Y-%m-%d %H:%M}" if last else "",
            }
        )
    st.dataframe(rows, hide_index=True)


st.title(say("Team"))
with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
    task = task_picker()
    share_setting()
found = agreement(workspace, task)
totals(task, found)
if acting().lead and found.unsettled[Unsettled.DIFFERING]:
    differences_section(workspace, task)
agreement_table(task, found)
people_table(task)
