"""The workspace's imports, and deleting one."""

import streamlit as st

from core.messages import Message
from db.acting import acting
from db.deleting import StoredImport, delete_import, list_imports
from db.workspace import Workspace
from pages.parts.confirmation import confirm
from pages.parts.language import say


def _delete(workspace: Workspace, chosen: StoredImport) -> list[Message]:
    said = [Message("{name} is deleted.", name=chosen.name)]
    if kept := delete_import(workspace, chosen):
        said.append(Message("The workspace as it was is kept in {path}.", path=str(kept)))
    return said


def imports_section(workspace: Workspace) -> None:
    st.subheader(say("Imports"))
    stored = list_imports(workspace)
    if not stored:
        st.caption(say("Nothing has been imported yet."))
        return
    rows = [
        {
            say("File"): one.name if one.finished else say("{name} (loading)", name=one.name),
            say("Imported at"): f"{one.created_at.astimezone():%Y-%m-%d %H:%M}",
            say("Documents"): one.documents,
            say("Passages"): one.passages,
            say("Decisions"): one.decisions,
        }
        for one in stored
    ]
    st.dataframe(rows, hide_index=True)
    if not acting().lead:
        return
    by_id = {one.id: one for one in stored}
    names = {
        key: f"{one.name} · {one.created_at.astimezone():%Y-%m-%d %H:%M:%S} · #{key}"
        for key, one in by_id.items()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = st.selectbox(
            say("Import to delete"),
            names,
            index=None,
            format_func=names.__getitem__,
            placeholder=say("Choose an import"),
            width=480,
        )
        asked = st.button(say("Delete…"), icon=":material/delete:", disabled=key is None)
    if asked and key is not None:
        chosen = by_id[key]
        title, button = say("Delete this import?"), say("Delete now")
        confirm(title, chosen.stakes, button, lambda: _delete(workspace, chosen))
