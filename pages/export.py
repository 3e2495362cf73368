"""Export: choose a format and what to include, and download."""

import streamlit as st

from core.formats.writing import FORMATS
from core.labels import Task
from db.summary import summarise
from pages.parts.alerts import markdown, stop_if_empty
from pages.parts.downloads import export_address
from pages.parts.language import say
from pages.parts.session import current_workspace
from pages.parts.tasks import task_picker

st.title(say("Export"))
stop_if_empty()
task: Task = task_picker()
offered = {name: one for name, one in FORMATS.items() if task in (one.tasks or Task)}
formats, choices = st.columns(2, gap="large")
format_name = formats.radio(
    say("Format"), list(offered), captions=[markdown(one.description) for one in offered.values()]
)
includes = {
    "accepted": say("Accepted labels only"),
    "all": say("Accepted labels and open suggestions"),
    "submission": say("As a submission: everything, with only the competition's fields"),
}
include = choices.radio(say("Include"), list(includes), format_func=includes.__getitem__)
summary = summarise(current_workspace())
choices.caption(
    say(
        "{reviewed} of {passages} passages are reviewed.",
        reviewed=summary.tasks[task].reviewed,
        passages=summary.passages,
    )
)
choices.link_button(
    say("Download"),
    export_address(format_name, include=include, task=task),
    type="primary",
    icon=":material/download:",
)
