"""Import: paste text, upload files, or try the sample."""

import streamlit as st

from core.formats.reading import READERS
from core.formats.source import Reading, Source
from core.models.manifest import STARTERS
from db.event_types import load_schema
from db.importing import import_file
from db.jobs import request_suggestions
from db.summary import has_passages
from pages.parts.alerts import faults_shown, markdown
from pages.parts.job_progress import suggestion_progress
from pages.parts.language import say
from pages.parts.session import current_workspace

workspace = current_workspace()
st.title(say("Import"))
if not has_passages(workspace):
    st.info(
        say("Start here: add some text. FinSieve suggests events and claims for you to review.")
    )

sources: list[Source] = []
paste, upload = st.columns(2, gap="large")
with paste:
    with st.form("paste", border=False):
        text = st.text_area(say("Paste text"), height=180)
        if st.form_submit_button(say("Import text"), type="primary"):
            sources.append(Source("pasted.txt", text.encode(errors="replace")))
    if st.button(say("Try the sample"), icon=":material/science:"):
        sources.append(Source.at(STARTERS / "sample.txt"))
with upload:
    files = st.file_uploader(say("Upload files"), type=list(READERS), accept_multiple_files=True)
    column = st.text_input(say("Text column, if a table's is not found"))
    if st.button(say("Import files"), type="primary", disabled=not files):
        sources += [Source(file.name, file.getvalue()) for file in files]

for source in sources:
    with faults_shown(), st.spinner():
        reading = Reading(load_schema(workspace), text_columns=(column,) if column else ())
        st.success(markdown(import_file(workspace, source, reading).message))
        request_suggestions(workspace)

suggestion_progress()
if has_passages(workspace):
    st.page_link("pages/review.py", label=say("Go to Review"), icon=":material/checklist:")
