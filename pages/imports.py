"""Import: upload files or a folder and preview them, paste text, or try the sample."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from core.formats.folders import Found, uploaded
from core.formats.source import Reading, Source
from core.messages import FinSieveError, Message
from core.models.manifest import STARTERS
from db.importing import import_file
from db.jobs import request_suggestions
from db.summary import has_passages
from pages.parts.alerts import markdown
from pages.parts.import_preview import Choices, choose_and_preview
from pages.parts.job_progress import suggestion_progress
from pages.parts.language import say
from pages.parts.session import current_workspace

_LISTED = 5  # files; the reports of more are folded away

workspace = current_workspace()


def import_all(files: Sequence[Found], reading_for: Callable[[Source], Reading]) -> None:
    """One file's fault does not keep the others out."""
    bar = st.empty()

    def progress(files_done: int, stage: Message, done: float, total: float) -> None:
        share = min(done / total, 1) if total else 0
        bar.progress((files_done + share) / len(files), text=markdown(stage))

    reports = []
    for at, found in enumerate(files):
        try:
            source = found.load()
            report = import_file(workspace, source, reading_for(source), partial(progress, at))
        except FinSieveError as error:
            st.error(markdown(error.message), icon=":material/error:")
        else:
            reports.append(markdown(report.message))
            request_suggestions(workspace)
    bar.empty()
    if len(reports) > _LISTED:
        st.success(say("{count} of {total} files went in.", count=len(reports), total=len(files)))
        st.expander(say("Each file")).markdown("\n\n".join(reports))
    elif reports:
        st.success("\n\n".join(reports))


st.title(say("Import"))
welcome = st.empty()
chosen: list[Found] = []
choices = Choices({"encoding": "utf-8"})

upload, paste = st.columns(2, gap="large")
with upload:
    picker, actions = st.container(), st.container(horizontal=True, vertical_alignment="center")
    folder = actions.toggle(say("A whole folder"))
    files = picker.file_uploader(
        say("Upload files"), accept_multiple_files="directory" if folder else True
    )
    st.caption(
        say(
            "PDF, Word, HTML, text, Markdown, CSV, Excel, JSON, or a zip of them."
            " Labels from CCKS, FinNum, doccano and brat."
        )
    )
with paste, st.form("paste", border=False):
    text = st.text_area(say("Paste text"), height=110)
    with st.container(horizontal=True):
        if st.form_submit_button(say("Import text"), type="secondary" if files else "primary"):
            chosen = uploaded([Source("pasted.txt", text.encode(errors="replace"))])
        if st.form_submit_button(say("Try the sample"), icon=":material/science:"):
            chosen = uploaded([Source.at(STARTERS / "sample.txt")])

# The button and its outcome stand above the preview, where they are seen without scrolling.
outcome = st.container()
if found := uploaded(Source(file.name, file.getvalue()) for file in files):
    with st.container(border=True):
        for_files = choose_and_preview(found, [file.file_id for file in files])
    if actions.button(say("Import files"), type="primary"):
        chosen, choices = found, for_files
with outcome:
    with st.container():
        if chosen:
            import_all(chosen, choices.reading_for)
    suggestion_progress()
    if has_passages(workspace):
        st.page_link("pages/review.py", label=say("Go to Review"), icon=":material/checklist:")
    else:
        welcome.info(
            say("Start here: add some text. FinSieve suggests events and claims for you to review.")
        )
