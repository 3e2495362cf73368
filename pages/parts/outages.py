"""While the database is away, say so. The editor keeps its decisions, and sends them again."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from core.messages import OutageError
from pages.parts.language import in_language, literal


@contextmanager
def outage_shown() -> Iterator[None]:
    try:
        yield
    except OutageError as error:
        # The chosen language is in the database too.
        code = st.session_state.get("language") or (st.context.locale or "")[:2]
        st.error(literal(in_language(error.message, code)), icon=":material/database_off:")


def unavailable(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 503, {"Cache-Control": "no-store"})
