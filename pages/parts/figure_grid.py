"""The chart and the grid that compare reports. Each mark and each cell opens its figure."""

from collections import Counter
from decimal import Decimal
from itertools import cycle

import plotly.graph_objects as go
import streamlit as st
from plotly.colors import qualitative

from core.forecasts.comparison import Line, Stated, periods_of, scale_for, written
from core.forecasts.figures import Kind, Standing
from core.numerals.expressions import scaled
from pages.parts.charts import inert
from pages.parts.figure_dialog import KIND_NAMES, open_figure
from pages.parts.language import literal, plain, say

_MOST_PERIODS, _MOST_LINES = 10, 40
_SYMBOLS = {
    Kind.FORECAST: "circle",
    Kind.PREVIOUS: "circle-open",
    Kind.GUIDANCE: "diamond",
    Kind.CONSENSUS: "x",
    Kind.ACTUAL: "square",
}
_ICONS = {
    Standing.ACCEPTED: ":material/check:",
    Standing.CORRECTED: ":material/edit:",
    Standing.DISMISSED: ":material/block:",
}


def _name(line: Line) -> str:
    kind = "" if line.kind is Kind.FORECAST else plain(KIND_NAMES[line.kind])
    return " · ".join(filter(None, (line.author, line.date, kind)))


def _marks(line: Line, drawn: list[Stated], power: int) -> go.Scatter:
    """A range is a bar through its middle."""
    ends = [
        [float(scaled(Decimal(end), -power)) for end in (value.value, value.end or value.value)]
        for value in (one.figure.value for one in drawn)
    ]
    return go.Scatter(
        name=inert(_name(line)),
        x=[inert(one.figure.period) or say("No period") for one in drawn],
        y=[(low + high) / 2 for low, high in ends],
        error_y={"array": [(high - low) / 2 for low, high in ends], "width": 0},
        text=[written(one.figure.value, power) for one in drawn],
        customdata=[f"{one.report} {one.figure.start}" for one in drawn],
        mode="markers",
        cliponaxis=False,
        hovertemplate="%{x}: %{text}",
        marker={"symbol": _SYMBOLS[line.kind], "size": 12},
        unselected={"marker": {"opacity": 1}},
    )


def _open_chosen() -> None:
    for point in st.session_state["forecast-chart"].selection.points[:1]:
        open_figure(*map(int, point["customdata"].split()))


def _chart(lines: list[Line], periods: list[str], unit: str, scale: tuple[int, str]) -> None:
    authors = dict.fromkeys(line.author for line in lines if line.author)
    colours = dict(zip(authors, cycle(qualitative.D3), strict=False))
    figure = go.Figure()
    for line in lines:
        drawn = [
            one
            for period in periods
            for one in line.cells.get(period, ())
            if one.figure.value.unit == unit
            and one.figure.standing is not Standing.DISMISSED
            and isinstance(one.figure.value.value, Decimal)
        ]
        if drawn:
            marks = _marks(line, drawn, scale[0])
            figure.add_trace(marks.update(marker_color=colours.get(line.author, "grey")))
    if not figure.data:
        return
    order = [inert(one) or say("No period") for one in periods]
    figure.update_xaxes(type="category", categoryarray=order)
    # Grouped marks would start the axis at zero, where close forecasts cannot be told apart.
    ends = [
        y + side * reach
        for trace in figure.data
        for y, reach in zip(trace.y, trace.error_y.array, strict=True)
        for side in (-1, 1)
    ]
    room = (max(ends) - min(ends) or abs(ends[0]) or 1) / 8
    figure.update_yaxes(
        title=inert(f"{scale[1]} {unit}"), range=[min(ends) - room, max(ends) + room]
    )
    figure.update_layout(
        scattermode="group", scattergap=0.45, height=300, margin={"t": 20, "b": 10}, showlegend=True
    )
    st.plotly_chart(
        figure,
        key="forecast-chart",
        on_select=_open_chosen,
        selection_mode="points",
        config={"displayModeBar": False},
    )


def _cell(one: Stated, unit: str, power: int) -> None:
    value = one.figure.value
    shown = written(value, power) if value.unit == unit else f"{written(value)} {value.unit or '?'}"
    st.button(
        literal(shown),
        key=f"figure-{one.report}-{one.figure.start}",
        icon=_ICONS.get(one.figure.standing),
        on_click=open_figure,
        args=(one.report, one.figure.start),
        width="stretch",
    )


def show_comparison(every: list[Line]) -> None:
    lines, periods = every[:_MOST_LINES], periods_of(every)[-_MOST_PERIODS:]
    values = [one.figure.value for line in lines for cell in line.cells.values() for one in cell]
    unit = Counter(one.unit for one in values).most_common(1)[0][0]
    scale = scale_for(one for one in values if one.unit == unit)
    _chart(lines, periods, unit, scale)
    widths = [3, *[1] * len(periods), max(5 - len(periods), 0.01)]
    with st.container(gap="xsmall"):
        corner, *headings = st.columns(widths)
        corner.caption(literal(f"{scale[1]} {unit}"))
        for heading, period in zip(headings, periods, strict=False):
            heading.markdown(f"**{literal(period) or say('No period')}**", text_alignment="center")
        for line in lines:
            name, *cells = st.columns(widths, vertical_alignment="center")
            name.text(_name(line))
            for cell, period in zip(cells, periods, strict=False):
                with cell:
                    for one in line.cells.get(period, ()):
                        _cell(one, unit, scale[0])
    st.caption(say("Click a figure to see its sentence, and to accept, correct or dismiss it."))
    if len(every) > len(lines) or len(periods_of(every)) > len(periods):
        st.caption(say("The oldest rows or periods are left out here. The export has them all."))
