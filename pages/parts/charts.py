"""Explore's charts. Series differ by pattern, not by colour."""

from collections.abc import Callable
from html import escape
from itertools import accumulate

import plotly.graph_objects as go
import streamlit as st

from core.labels import Task
from db.decisions import Action
from db.exploring import Findings, Found
from db.review_progress import acceptance_by_model, labelled_by_day
from db.summary import summarise
from pages.parts.language import literal, say
from pages.parts.session import current_workspace

Names = Callable[[str], str]

_TEAL = "#1f9aa3"
_MOST_METRICS = 20
_FIRST_MONTHS = {"": "01", "H1": "01", "H2": "07", "Q1": "01", "Q2": "04", "Q3": "07", "Q4": "10"}


def inert(text: str) -> str:
    """Plotly reads text as HTML, and between dollar signs as TeX."""
    return escape(text, quote=False).replace("$", "&#36;")


def _show(figure: go.Figure, title: str, *, rows: int = 8) -> None:
    st.subheader(literal(title), anchor=False)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    margin = {"t": 30, "b": 10}
    figure.update_layout(height=130 + 30 * rows, margin=margin, legend=legend, barmode="stack")
    st.plotly_chart(figure, config={"displayModeBar": False})


def _bars(names: list[str], sizes: list[float], **style: object) -> go.Bar:
    labels = list(map(inert, names))
    return go.Bar(y=labels, x=sizes, orientation="h", marker_color=_TEAL, **style)


def kinds_chart(found: Found, name: Names) -> None:
    rows = sorted(found.by_kind(), key=lambda row: row.times)
    names = [name(row.kind) for row in rows]
    decided = _bars(names, [row.times - row.open for row in rows], name=say("Labels only"))
    suggested = _bars(
        names, [row.open for row in rows], name=say("Open suggestions"), marker_pattern_shape="/"
    )
    figure = go.Figure([decided, suggested]).update_yaxes(type="category")
    _show(figure, say("How many of each type"), rows=len(rows))


def amounts_chart(found: Found, name: Names) -> None:
    amounts = found.amounts()
    if not amounts:
        st.info(say("None of these states an amount of money."))
        return
    currencies = sorted(amounts, key=lambda unit: -sum(row.times for row in amounts[unit]))
    currency = st.radio(say("Currency shown"), currencies, format_func=literal, horizontal=True)
    rows = sorted(amounts[currency], key=lambda row: row.total)
    totals = [row.total / 1e8 for row in rows]
    notes = [f"{total:,.2f} ({row.times:,})" for total, row in zip(totals, rows, strict=True)]
    bars = _bars([name(row.kind) for row in rows], totals, text=notes, hoverinfo="y+text")
    title = say("Total amounts, in 100 million {currency}", currency=currency)
    _show(go.Figure(bars).update_yaxes(type="category"), title, rows=len(rows))
    st.caption(
        say("Counts are in brackets. Denied and ended records count only if that stage is chosen.")
    )


def _first_day(period: str) -> str:
    """Of 2026, 2026-H2, 2026-Q3 or 2026-07."""
    year, _, part = period.partition("-")
    return f"{year}-{_FIRST_MONTHS.get(part, part)}-01"


def timeline_chart(found: Found, name: Names, company: str) -> None:
    months = found.by_month()
    rows, undated = (
        [row for row in months if row.month],
        sum(r.times for r in months if not r.month),
    )
    if rows:
        most = max(row.times for row in rows)
        marks = go.Scatter(
            x=[_first_day(row.month) for row in rows],
            y=[inert(name(row.kind)) for row in rows],
            text=[f"{inert(row.month)}: {row.times}" for row in rows],
            mode="markers",
            marker={"size": [8 + 14 * (row.times / most) ** 0.5 for row in rows], "color": _TEAL},
            hovertemplate="%{y} · %{text}<extra></extra>",
        )
        figure = go.Figure(marks).update_yaxes(type="category")
        figure.update_xaxes(type="date", tickformat="%Y-%m", showgrid=True)
        title = say("{company} over time", company=company) if company else say("Over time")
        _show(figure, title, rows=len({row.kind for row in rows}) + 1)
    if undated:
        st.caption(say("Not drawn, for want of a date with a year: {count:,}.", count=undated))
    if not company:
        st.caption(say("Enter a company above to follow it."))


def claims_chart(found: Findings) -> None:
    counts = {(row.metric, row.period or say("No period")): row.times for row in found.claims()}
    if not counts:
        st.info(say("None of these is a claim about a known metric."))
        return
    totals: dict[str, int] = {}
    for (metric, _), times in counts.items():
        totals[metric] = totals.get(metric, 0) + times
    metrics = sorted(totals, key=totals.__getitem__)[-_MOST_METRICS:]
    periods = sorted({period for metric, period in counts if metric in metrics})
    grid = [[counts.get((metric, period)) for period in periods] for metric in metrics]
    cells = go.Heatmap(
        x=periods,
        y=metrics,
        z=grid,
        text=[[times or "" for times in row] for row in grid],
        texttemplate="%{text}",
        colorscale="Teal",
        showscale=False,
        hoverinfo="x+y+z",
        xgap=2,
        ygap=2,
    )
    figure = go.Figure(cells).update_xaxes(type="category").update_yaxes(showgrid=False)
    _show(figure, say("Claims by metric and period"), rows=len(metrics))


def progress_charts(task: Task) -> None:
    workspace = current_workspace()
    summary = summarise(workspace)
    done, total = summary.tasks[task].reviewed, summary.passages
    words = say("{done:,} of all {total:,} passages are labelled.", done=done, total=total)
    st.progress(done / total, text=words)
    origins = {
        Action.IMPORT: (say("Imported"), "x"),
        Action.BULK: (say("Accepted in bulk"), "/"),
        Action.REVIEW: (say("Reviewed one by one"), ""),
    }
    counts = {(row.day, row.origin): row.times for row in labelled_by_day(workspace, task)}
    days = sorted({day for day, _ in counts})
    bars = [
        go.Bar(
            x=days,
            y=running,
            name=name,
            marker_color=_TEAL,
            marker_pattern_shape=pattern,
            showlegend=True,
        )
        for origin, (name, pattern) in origins.items()
        if any(running := list(accumulate(counts.get((day, origin), 0) for day in days)))
    ]
    left, right = st.columns(2, gap="large")
    if bars:
        with left:
            _show(go.Figure(bars).update_xaxes(type="category"), say("Passages labelled so far"))
    if rates := acceptance_by_model(workspace, task):
        accepted = go.Bar(
            x=[say("Model {id}", id=version) for version, _, _ in rates],
            y=[right / offered for _, offered, right in rates],
            text=[f"{right / offered:.0%} ({right:,}/{offered:,})" for _, offered, right in rates],
            marker_color=_TEAL,
        )
        with right:
            figure = go.Figure(accepted).update_yaxes(range=[0, 1], tickformat=".0%")
            _show(figure, say("Suggestions accepted unchanged"))
