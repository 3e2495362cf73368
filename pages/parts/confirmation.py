"""Ask before the Workspace page deletes or replaces anything."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.messages import Message
from pages.parts.alerts import faults_shown, markdown
from pages.parts.language import say

_NOTICES = "confirmed_notices"


def confirm(
    title: str, warning: Message, button: str, action: Callable[[], Sequence[Message]]
) -> None:
    """Open a dialog. What `action` returns is shown by `show_outcome` once it has closed."""

    @st.dialog(title)
    def ask() -> None:
        st.warning(markdown(warning), icon=":material/warning:")
        with st.container(horizontal=True):
            going_ahead = st.button(button, type="primary")
            if st.button(say("Cancel")):
                st.rerun()
        if going_ahead:
            with faults_shown(), st.spinner():
                st.session_state[_NOTICES] = action()
                st.rerun()

    ask()


def show_outcome() -> None:
    for notice in st.session_state.pop(_NOTICES, ()):
        st.success(markdown(notice), icon=":material/check:")
