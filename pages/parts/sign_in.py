"""The page of someone who is not let in, and the sidebar's account of someone who is."""

import streamlit as st

from core.messages import FinSieveError
from db.acting import NOBODY, acting, acting_as
from pages.parts.alerts import markdown
from pages.parts.language import say


def sign_in_page(reason: FinSieveError) -> None:
    with acting_as(NOBODY), st.columns([1, 2, 1])[1]:
        st.space("large")
        st.title("FinSieve", anchor=False)
        st.info(markdown(reason.message), icon=":material/lock:")
        with st.container(horizontal=True):
            st.button(say("Sign in"), type="primary", on_click=st.login)
            if st.user.get("is_logged_in"):
                st.button(say("Sign out"), on_click=st.logout)
        st.caption(
            say(
                "Decisions that were not saved yet stay in this browser. They are saved when the"
                " person who made them opens Review here again."
            )
        )


def account() -> None:
    person = acting()
    if person.email:
        role = say("Lead") if person.lead else say("Analyst")
        st.sidebar.text(f"{person.email} · {role}")
        st.sidebar.button(say("Sign out"), icon=":material/logout:", on_click=st.logout)
