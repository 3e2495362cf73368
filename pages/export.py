"""Export: choose a format and what to include, and download."""

import streamlit as st

from core.formats.writing import FORMATS, Format
from core.labels import Task
from core.messages import FinSieveError
from db.exporting import check_submission
from db.submissions import contents
from pages.parts.alerts import markdown, stop_if_empty
from pages.parts.downloads import export_address
from pages.parts.language import say
from pages.parts.session import current_workspace
from pages.parts.tasks import task_picker

_MANY = 20_000  # passages

workspace = current_workspace()


def passes_check(task: Task) -> bool:
    try:
        with st.spinner(say("Checking the submission")):
            check_submission(workspace, task)
    except FinSieveError as error:
        st.error(markdown(error.message), icon=":material/error:")
        st.button(say("Check again"))
        return False
    st.success(say("Checked: every id is there once, and every span holds its word."))
    return True


def holds_something(chosen: Format, task: Task, *, with_suggestions: bool) -> bool:
    held = [contents(workspace, one) for one in chosen.tasks or (task,)]
    decided, suggested = any(one.labelled for one in held), any(one.suggested for one in held)
    if held[0].loading:
        st.warning(say("An import is still loading, and only a part of it would be exported."))
    if with_suggestions and (unread := max(one.unread for one in held)):
        st.warning(say("No model has read {count} passages yet.", count=unread))
    if unsettled := sum(one.unsettled for one in held):
        st.warning(
            say(
                "{count} passages are in double review, and count as unreviewed until they are"
                " settled.",
                count=unsettled,
            )
        )
    if decided or (with_suggestions and suggested):
        return True
    if suggested:
        st.info(
            say(
                "Nothing is accepted yet, so the download would hold no labels. Review some"
                " passages, or include the open suggestions."
            )
        )
    else:
        st.info(say("There are no labels or suggestions yet, so the download would hold none."))
    return chosen.lists_documents


st.title(say("Export"))
stop_if_empty()
task: Task = task_picker()
offered = {name: one for name, one in FORMATS.items() if task in (one.tasks or Task)}
formats, choices = st.columns(2, gap="large")
format_name = formats.radio(
    say("Format"), list(offered), captions=[markdown(one.description) for one in offered.values()]
)
chosen = offered[format_name]
includes = {
    "accepted": say("Accepted labels only"),
    "all": say("Accepted labels and open suggestions"),
}
if chosen.competition:
    includes["submission"] = say("As a submission: everything, with only the competition's fields")
if chosen.note:
    choices.info(markdown(chosen.note))
    address = export_address(format_name, include="accepted")
    choices.link_button(say("Download"), address, type="primary", icon=":material/download:")
    st.stop()
with choices:
    include = st.radio(
        say("Include"), list(includes), format_func=includes.__getitem__, key="export_include"
    )
    counts = contents(workspace, task)
    st.caption(
        say(
            "{reviewed} of {passages} passages are reviewed.",
            reviewed=counts.reviewed,
            passages=counts.passages,
        )
    )
    ready = (
        passes_check(task)
        if include == "submission"
        else holds_something(chosen, task, with_suggestions=include == "all")
    )
    st.link_button(
        say("Download"),
        export_address(format_name, include=include, task=task),
        type="primary",
        icon=":material/download:",
        disabled=not ready,
    )
    if ready and counts.passages > _MANY:
        st.caption(say("The download begins once the file is written, which may take minutes."))
