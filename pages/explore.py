"""Explore: search the events and numerals, chart them, and export what the filter shows."""

from collections.abc import Callable

import streamlit as st

from core.labels import Task
from db.event_types import load_schema
from db.exploring import Findings, Search
from db.indexing import catch_up
from pages.parts import charts
from pages.parts.alerts import stop_if_empty
from pages.parts.filters import filter_controls
from pages.parts.findings_table import findings_table
from pages.parts.job_progress import suggestion_progress
from pages.parts.label_names import CATEGORY_NAMES
from pages.parts.language import plain, say, type_label
from pages.parts.session import current_workspace

workspace = current_workspace()
schema = load_schema(workspace)


@st.fragment(run_every=1)
def catching_up(task: Task) -> None:
    left = catch_up(workspace, task, seconds=0.6 if st.session_state.get("indexing") else 0)
    st.session_state.indexing = True
    if not left:
        st.rerun()
    st.info(say("Still reading {count:,} changes. What is shown is not complete yet.", count=left))


def search_controls() -> Search:
    narrowed = filter_controls()
    with st.container(horizontal=True, vertical_alignment="center"):
        names = [say("Everything"), say("Labels only"), say("Open suggestions")]
        chosen = st.segmented_control(
            say("Status"),
            range(len(names)),
            format_func=names.__getitem__,
            default=0,
            required=True,
            key="explore-status",
            persist_state="session",
            label_visibility="collapsed",
        )
        company = st.text_input(
            say("Company"),
            placeholder=say("Company"),
            icon=":material/apartment:",
            key="explore-company",
            persist_state="session",
            label_visibility="collapsed",
        )
    return Search(narrowed, company.strip(), (None, True, False)[chosen or 0])


st.title(say("Explore"))
stop_if_empty()
search = search_controls()
task = search.filter.task
with st.container():
    st.session_state.indexing = False
    if catch_up(workspace, task, seconds=0.15):
        catching_up(task)
if task is Task.EVENTS:
    name = {one.key: type_label(one) for one in schema.types}.__getitem__
else:
    name = {key: plain(message) for key, message in CATEGORY_NAMES.items()}.__getitem__
found = Findings(workspace, search)
count = found.count()
views: dict[str, Callable[[], None]] = {
    say("Table"): lambda: findings_table(found, search, count, schema, name),
    say("Types"): lambda: charts.kinds_chart(found, name),
}
if task is Task.EVENTS:
    views[say("Amounts")] = lambda: charts.amounts_chart(found, name)
    views[say("Over time")] = lambda: charts.timeline_chart(found, name, search.company)
else:
    views[say("Claims")] = lambda: charts.claims_chart(found)
*tabs, progress = st.tabs([*views, say("Review progress")], key=f"view-{task}", on_change="rerun")
for tab, draw in zip(tabs, views.values(), strict=True):
    if tab.open and count:
        with tab:
            draw()
    elif tab.open:
        tab.info(say("Nothing is found. Loosen the filters, or wait for suggestions."))
if progress.open:
    with progress:
        charts.progress_charts(task)
suggestion_progress()
