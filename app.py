"""FinSieve's navigation and server. Start it with `finsieve` or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pages.parts.downloads import DOWNLOAD_ROUTES
from pages.parts.guard import OwnPagesOnly
from pages.parts.language import language_picker, say
from pages.parts.session import current_workspace
from trainer.launch import trainer_running


def main() -> None:
    # A Material icon here would make the browser fetch it from Google.
    icon = Path(__file__).parent / "pages" / "icon.svg"
    st.set_page_config(page_title="FinSieve", page_icon=icon.read_text(), layout="wide")
    pages = [
        st.Page("pages/home.py", title="FinSieve", default=True, visibility="hidden"),
        st.Page(
            "pages/imports.py", title=say("Import"), icon=":material/upload:", url_path="import"
        ),
        st.Page("pages/review.py", title=say("Review"), icon=":material/checklist:"),
        st.Page("pages/train.py", title=say("Train"), icon=":material/model_training:"),
        st.Page("pages/export.py", title=say("Export"), icon=":material/download:"),
    ]
    page = st.navigation(pages, position="sidebar")
    language_picker()
    page.run()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    with trainer_running(current_workspace()):
        yield


app = st.App(main, lifespan=lifespan, routes=DOWNLOAD_ROUTES, middleware=[Middleware(OwnPagesOnly)])
