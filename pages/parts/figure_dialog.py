"""One figure: where it is written, and the form that accepts, corrects or dismisses it."""

import re
from collections.abc import Mapping
from html import escape

import streamlit as st

from core.forecasts.comparison import scale_for, written
from core.forecasts.figures import Figure, Kind, Place, Standing
from core.forecasts.standing import fields_of, passage_at
from core.messages import Message
from core.spans import Span
from db.forecast_index import Report
from db.forecasts import correct, rule_on
from pages.parts.alerts import faults_shown
from pages.parts.language import literal, plain, say
from pages.parts.session import current_workspace

KIND_NAMES = {
    Kind.FORECAST: Message("Own forecast"),
    Kind.PREVIOUS: Message("Previous forecast"),
    Kind.GUIDANCE: Message("Company guidance"),
    Kind.CONSENSUS: Message("Consensus"),
    Kind.ACTUAL: Message("Actual"),
}
_OPENED = "opened-figure"


def open_figure(report: int, start: int) -> None:
    st.session_state[_OPENED] = report, start


def _marked(text: str, span: Span, figure: Span) -> str:
    if not span.contains(figure):
        return escape(span.of(text))
    before, after = text[span.start : figure.start], text[figure.end : span.end]
    return f"{escape(before)}<mark>{escape(figure.of(text))}</mark>{escape(after)}"


def _quotation(text: str, place: Place) -> str:
    if not place.heading:
        return f"<p>{_marked(text, place.sentence, place.figure)}</p>"
    lines = f"{escape(place.heading.of(text))}\n{_marked(text, place.sentence, place.figure)}"
    # A label may take several lines.
    lines = re.sub(r"(?m)^([^\t\n\d]+)\n(?=\D)", r"\1", lines)
    rows = [
        line.split("\t") for line in re.sub(r"(?m)^([^\t\n\d]+)\n", "\\1\t", lines).splitlines()
    ]
    width = max(map(len, rows))
    cell = "<td style='padding:0 .5em;text-align:right;white-space:pre'>{}</td>"
    # A heading with no corner is short on the left.
    body = "".join(
        "<tr>" + "".join(map(cell.format, [""] * (width - len(row)) + row)) + "</tr>"
        for row in rows
    )
    return f"<div style='overflow-x:auto'><table>{body}</table></div>"


def _evidence(report: Report, figure: Figure) -> None:
    for place in (figure.place, *figure.repeats):
        passage = passage_at(report.document, place.figure.start)
        where = [literal(report.document.source)]
        if passage.page:
            where.append(say("page {page}", page=passage.page))
        if not place.heading:
            link = f"/review?passage={report.passage_ids[passage.span]}&task=numerals"
            where.append(f"[{say('Open in Review')}]({link})")
        with st.container(border=True, gap="xsmall"):
            st.html(_quotation(report.document.text, place))
            st.caption(" · ".join(where))


def _typed(figure: Figure) -> dict[str, str]:
    fields, typed = fields_of(figure), dict[str, str]()
    power, scale = scale_for([figure.value])
    if power:
        ends = (end + scale for end in written(figure.value, power).split(" – "))
        fields |= dict(zip(("value", "value_end"), ends, strict=False))
    rows = (
        {"value": say("Value"), "value_end": say("Up to"), "unit": say("Unit")},
        {"metric": say("Metric"), "period": say("Period"), "kind": say("Kind of figure")},
        {"company": say("Company"), "author": say("Author"), "date": say("Date")},
    )
    for row in rows:
        for box, (name, label) in zip(st.columns(3), row.items(), strict=True):
            if name == "kind":
                kinds = {kind: plain(words) for kind, words in KIND_NAMES.items()}
                at = list(kinds).index(figure.kind)
                typed[name] = box.selectbox(label, kinds, at, format_func=kinds.__getitem__)
            else:
                typed[name] = box.text_input(label, fields[name], max_chars=100)
    return typed


def _form(report: Report, figure: Figure) -> None:
    workspace, own = current_workspace(), report.rulings.get(figure.start)
    with st.form(f"correct-{report.id}-{figure.start}", border=False):
        typed = _typed(figure)
        whole = st.checkbox(say("Company, author and date hold for the whole document"), True)
        with st.container(horizontal=True):
            saving = st.form_submit_button(say("Accept as shown"), type="primary")
            dismissing = figure.standing is not Standing.DISMISSED and st.form_submit_button(
                say("Dismiss the figure")
            )
            ruled = own is not None and own.standing is not Standing.UNCHECKED
            resetting = ruled and st.form_submit_button(say("Put back as it was read"))
    with faults_shown():
        if saving:
            correct(workspace, report, figure, typed, whole_document=whole)
        elif dismissing or resetting:
            standing = Standing.DISMISSED if dismissing else Standing.UNCHECKED
            rule_on(workspace, report, figure, standing)
        else:
            return
        st.rerun()


def show_opened_figure(reports: Mapping[int, Report]) -> None:
    report_id, start = st.session_state.pop(_OPENED, (None, None))
    report = reports.get(report_id)
    figure = report and next((one for one in report.figures if one.start == start), None)
    if not (report and figure):
        return

    @st.dialog(literal(f"{figure.company} {figure.period} {figure.metric}".strip()), width="medium")
    def dialog() -> None:
        _evidence(report, figure)
        _form(report, figure)

    dialog()
