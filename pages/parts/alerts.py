"""Show messages, which may quote the user's text, as plain text."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.messages import FinSieveError, Message
from db.summary import has_passages
from pages.parts.language import literal, plain, say
from pages.parts.session import current_workspace


def markdown(message: Message) -> str:
    return literal(plain(message))


@contextmanager
def faults_shown() -> Iterator[None]:
    try:
        yield
    except FinSieveError as error:
        st.error(markdown(error.message), icon=":material/error:")


def stop_if_empty() -> None:
    if not has_passages(current_workspace()):
        st.info(say("This workspace is empty. Import some text, or try the sample."))
        st.page_link("pages/imports.py", label=say("Go to Import"), icon=":material/upload:")
        st.stop()
