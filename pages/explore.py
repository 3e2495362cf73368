"""Explore: search records, mentions and numerals, chart them, and export what is found."""

from collections.abc import Callable

import streamlit as st

from core.labels import Stage, Task
from db.event_types import load_schema
from db.exploring import Findings, Found, Search
from db.found_records import Records
from db.indexing import catch_up
from db.regrouping import catch_up_records
from pages.parts import charts
from pages.parts.alerts import stop_if_empty
from pages.parts.filters import filter_controls
from pages.parts.findings_table import findings_table
from pages.parts.job_progress import suggestion_progress
from pages.parts.label_names import CATEGORY_NAMES, STAGE_NAMES
from pages.parts.language import plain, say, type_label
from pages.parts.records_table import records_table
from pages.parts.session import current_workspace

workspace = current_workspace()
schema = load_schema(workspace)


def read_changes(task: Task, seconds: float, *, patient: bool) -> int:
    """Returns how many are left. A long filing is not grouped while the page waits to be drawn."""
    if task is Task.EVENTS:
        return catch_up_records(workspace, seconds=seconds, long_ones=patient)
    return catch_up(workspace, task, seconds=seconds)


@st.fragment(run_every=1)
def catching_up(task: Task) -> None:
    left = read_changes(task, 0.6 if st.session_state.get("indexing") else 0, patient=True)
    st.session_state.indexing = True
    if not left:
        st.rerun()
    st.info(say("Still reading {count:,} changes. What is shown is not complete yet.", count=left))


def stage_picker() -> Stage | None:
    names = {stage: plain(name) for stage, name in STAGE_NAMES.items()}
    return st.selectbox(
        say("Stage"),
        list(Stage),
        index=None,
        format_func=names.__getitem__,
        placeholder=say("Any stage"),
        key="explore-stage",
        persist_state="session",
        label_visibility="collapsed",
        width=180,
    )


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
        stage = stage_picker() if narrowed.task is Task.EVENTS else None
    return Search(narrowed, company.strip(), (None, True, False)[chosen or 0], stage)


st.title(say("Explore"))
stop_if_empty()
search = search_controls()
task = search.filter.task
with st.container():
    st.session_state.indexing = False
    if read_changes(task, 0.15, patient=False):
        catching_up(task)
if task is Task.EVENTS:
    name = {one.key: type_label(one) for one in schema.types}.__getitem__
else:
    name = {key: plain(message) for key, message in CATEGORY_NAMES.items()}.__getitem__
findings = Findings(workspace, search)
# Each view has the rows that it counts, and draws itself from their number.
views: dict[str, tuple[Found, Callable[[int], None]]]
listed = findings, lambda count: findings_table(findings, search, count, schema, name)
if task is Task.EVENTS:
    records = Records(workspace, search)
    views = {
        say("Records"): (records, lambda n: records_table(records, search, n, schema, name)),
        say("Mentions"): listed,
        say("Types"): (records, lambda _: charts.kinds_chart(records, name)),
        say("Amounts"): (records, lambda _: charts.amounts_chart(records, name)),
        say("Over time"): (records, lambda _: charts.timeline_chart(records, name, search.company)),
    }
else:
    views = {
        say("Table"): listed,
        say("Types"): (findings, lambda _: charts.kinds_chart(findings, name)),
        say("Claims"): (findings, lambda _: charts.claims_chart(findings)),
    }
*tabs, progress = st.tabs([*views, say("Review progress")], key=f"view-{task}", on_change="rerun")
for tab, (found, draw) in zip(tabs, views.values(), strict=True):
    if tab.open and (count := found.count()):
        with tab:
            draw(count)
    elif tab.open:
        tab.info(say("Nothing is found. Loosen the filters, or wait for suggestions."))
if progress.open:
    with progress:
        charts.progress_charts(task)
suggestion_progress()
