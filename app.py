"""FinSieve's navigation and server. Start it with `finsieve` or `streamlit run app.py`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from core.messages import FinSieveError, OutageError
from db.acting import Person, find_people_with
from db.upkeep import kept_up
from pages.parts.admission import person_at_page, sign_in_settings
from pages.parts.downloads import DOWNLOAD_ROUTES
from pages.parts.guard import OwnPagesOnly
from pages.parts.language import language_picker, say
from pages.parts.members_only import MembersOnly
from pages.parts.outages import outage_shown, unavailable
from pages.parts.review_routes import REVIEW_ROUTES
from pages.parts.session import current_workspace
from pages.parts.sign_in import account, sign_in_page
from trainer.launch import trainer_running


def main() -> None:
    # A Material icon here would make the browser fetch it from Google.
    icon = Path(__file__).parent / "pages" / "icon.svg"
    st.set_page_config(page_title="FinSieve", page_icon=icon.read_text(), layout="wide")
    try:
        person = person_at_page()
    except FinSieveError as reason:
        st.navigation(
            [st.Page(partial(sign_in_page, reason), title="FinSieve")], position="hidden"
        ).run()
        return
    with outage_shown():  # which names the database, so it is not for a visitor
        open_page(person)


def open_page(person: Person) -> None:
    listed = [
        ("imports", "import", say("Import"), "upload"),
        ("review", "review", say("Review"), "checklist"),
        ("explore", "explore", say("Explore"), "search"),
        ("forecasts", "forecasts", say("Forecasts"), "trending_up"),
        ("train", "train", say("Train"), "model_training"),
        ("export", "export", say("Export"), "download"),
        ("schema", "schema", say("Schema"), "schema"),
        ("workspace", "workspace", say("Workspace"), "database"),
    ]
    if person.email:
        listed.append(("team", "team", say("Team"), "group"))
    pages = [st.Page("pages/home.py", title="FinSieve", default=True, visibility="hidden")] + [
        st.Page(f"pages/{file}.py", title=title, icon=f":material/{symbol}:", url_path=address)
        for file, address, title, symbol in listed
    ]
    page = st.navigation(pages, position="sidebar")
    language_picker()
    account()
    page.run()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    with trainer_running(current_workspace()), kept_up(current_workspace()):
        yield


try:
    auth = sign_in_settings()
except FinSieveError as error:
    sys.exit(str(error))
if auth:
    find_people_with(person_at_page)

app = st.App(
    main,
    secrets={"auth": auth.model_dump(mode="json")} if auth else None,
    lifespan=lifespan,
    routes=[*DOWNLOAD_ROUTES, *REVIEW_ROUTES],
    exception_handlers={OutageError: unavailable},
    middleware=[Middleware(OwnPagesOnly), Middleware(MembersOnly)],
)
