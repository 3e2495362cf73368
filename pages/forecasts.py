"""Forecasts: compare the brokers' figures for one company and one metric."""

from collections import Counter

import streamlit as st

from core.forecasts.comparison import Stated, compared, is_yearly, newest_only
from core.forecasts.figures import RATING, TARGET_PRICE, Kind, Standing
from core.records.names import name_key
from db.forecast_index import companies, read_new_documents
from db.forecasts import MOST_REPORTS, reports_on
from pages.parts.alerts import stop_if_empty
from pages.parts.downloads import export_address
from pages.parts.figure_dialog import KIND_NAMES, show_opened_figure
from pages.parts.figure_grid import show_comparison
from pages.parts.language import plain, say
from pages.parts.session import current_workspace

_FIRST = ("归母净利润", "净利润", "营收", "EPS", TARGET_PRICE, RATING)

workspace = current_workspace()


@st.fragment(run_every=1)
def reading_on() -> None:
    left = read_new_documents(workspace, seconds=0.6 if st.session_state.reading_on else 0)
    st.session_state.reading_on = True
    if not left:
        st.rerun()
    st.info(say("Still reading {count:,} documents. More companies may follow.", count=left))


def metric_picker(stated: list[Stated]) -> str:
    counts = Counter(one.figure.metric for one in stated)
    first = [name for name in _FIRST if name in counts]
    metrics = first + sorted(counts.keys() - first)
    return st.selectbox(say("Metric"), metrics, key="forecast-metric", persist_state="session")


def narrowed(stated: list[Stated]) -> list[Stated]:
    present = {one.figure.kind for one in stated}
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds = st.pills(
            say("Kinds of figure"),
            [kind for kind in Kind if kind in present],
            default=[kind for kind in Kind if kind in present],
            format_func=lambda kind: plain(KIND_NAMES[kind]),
            selection_mode="multi",
            label_visibility="collapsed",
        )
        spans = {is_yearly(one.figure.period) for one in stated}
        yearly = not st.toggle(say("Within the year")) if len(spans) > 1 else True in spans
        newest = newest_only(stated)
        if len(newest) < len(stated) and not st.toggle(say("Earlier reports")):
            stated = newest
        dismissed = any(one.figure.standing is Standing.DISMISSED for one in stated) and st.toggle(
            say("Dismissed figures")
        )
    return [
        one
        for one in stated
        if one.figure.kind in kinds
        and is_yearly(one.figure.period) == yearly
        and (dismissed or one.figure.standing is not Standing.DISMISSED)
    ]


with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title(say("Forecasts"))
    address = export_address("forecasts-csv", include="accepted")
    st.link_button(say("Export every figure as CSV"), address, icon=":material/download:")
stop_if_empty()
with st.container():
    st.session_state.reading_on = False
    if unread := read_new_documents(workspace, seconds=1):
        reading_on()
listed = {one.key: one for one in companies(workspace)}
if not listed:
    if not unread:
        st.info(say("No text here states a forecast or a result. Import a broker's report."))
    st.stop()
with st.container(horizontal=True):
    key = st.selectbox(
        say("Company"),
        listed,
        format_func=lambda one: listed[one].name or say("No company named"),
        key="forecast-company",
        persist_state="session",
    )
    reports = {one.id: one for one in reports_on(workspace, key)}
    stated = [
        Stated(report.id, report.document.source, figure)
        for report in reports.values()
        for figure in report.figures
        if name_key(figure.company) == key
    ]
    metric = metric_picker(stated)
if listed[key].documents > MOST_REPORTS:
    st.caption(say("Only the {count} newest documents are shown.", count=MOST_REPORTS))
if lines := compared(narrowed([one for one in stated if one.figure.metric == metric])):
    show_comparison(lines)
else:
    st.info(say("These choices leave no figure."))
show_opened_figure(reports)
