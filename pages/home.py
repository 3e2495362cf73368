"""The bare address opens whichever page comes next: Import in an empty workspace, else Review."""

import streamlit as st

from db.summary import has_passages
from pages.parts.session import current_workspace

st.switch_page("pages/review.py" if has_passages(current_workspace()) else "pages/imports.py")
