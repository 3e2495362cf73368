"""While the database is away, say so. The editor keeps its decisions, and sends them again."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from core.messages import OutageError
from pages.parts.alerts import markdown


@contextmanager
def outage_shown() -> Iterator[None]:
    try:
        yield
    except OutageError as error:
        st.error(markdown(error.message), icon=":material/database_off:")


def unavailable(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 503, {"Cache-Control": "no-store"})
