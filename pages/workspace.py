"""Workspace: its imports, its backups and its currency."""

import streamlit as st

from db.acting import acting
from db.settings import CURRENCIES, load_settings, set_currency
from pages.parts.backups import backups_section
from pages.parts.confirmation import show_outcome
from pages.parts.language import literal, say
from pages.parts.session import current_workspace
from pages.parts.stored_imports import imports_section

workspace = current_workspace()
st.title(say("Workspace"))
lead = acting().lead
if lead:
    st.caption(literal(say("Everything is kept in {folder}", folder=", ".join(workspace.places))))
else:
    st.caption(say("Only a lead can delete imports, make or restore backups, and change settings."))
show_outcome()

imports_section(workspace)
if lead:
    backups_section(workspace)

st.subheader(say("Currency"))
current, unset = load_settings(workspace).currency or "", say("Decide from each text")
# Set on every run, so that a tab never shows, or saves, a choice that was changed elsewhere.
st.session_state.currency = current
st.selectbox(
    say("What a bare 元 stands for"),
    list(dict.fromkeys(["", *CURRENCIES, current])),
    format_func=lambda code: code or unset,
    key="currency",
    on_change=lambda: set_currency(workspace, st.session_state.currency or None),
    help=say("A currency that the text names with the amount always wins."),
    disabled=not lead,
    width=320,
)
