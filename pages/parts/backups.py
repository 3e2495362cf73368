"""Make a backup, and restore one."""

from pathlib import Path

import streamlit as st

from core.messages import Message
from db.archives import Backup, Occasion, list_backups
from db.restoring import restore
from db.upkeep import back_up
from db.workspace import Workspace
from pages.parts.alerts import faults_shown
from pages.parts.confirmation import confirm
from pages.parts.language import literal, plain, say

_OCCASIONS = {
    Occasion.DAILY: Message("daily"),
    Occasion.UPGRADE: Message("before an upgrade"),
    Occasion.RESTORE: Message("before a restore"),
    Occasion.DELETION: Message("before a deletion"),
    Occasion.MANUAL: Message("made by you"),
}


def _described(backup: Backup) -> str:
    return f"{backup.made:%Y-%m-%d %H:%M:%S} · {plain(_OCCASIONS[backup.occasion])}"


def backups_section(workspace: Workspace) -> None:
    st.subheader(say("Backups"))
    st.caption(
        say(
            "FinSieve keeps a backup of each of the last seven days of use. They lie on the same"
            " disk, so now and then make one yourself and copy it elsewhere."
        )
    )
    if st.button(say("Back up now"), icon=":material/backup:"):
        with faults_shown(), st.spinner():
            saved = say("The backup is saved as {path}", path=back_up(workspace))
            st.success(literal(saved), icon=":material/check:")
    names = {str(one.path): _described(one) for one in list_backups(workspace.folder)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            say("Backup to restore"),
            names,
            index=None,
            format_func=lambda path: names.get(path, path),
            placeholder=say("Choose a backup, or type the path of one"),
            accept_new_options=True,
            width=480,
        )
        asked = st.button(say("Restore…"), icon=":material/history:", disabled=not chosen)
    if asked and chosen:
        path = Path(chosen.strip().strip('"')).expanduser()
        warning = Message(
            "Every document, decision, model and setting goes back to the backup {name}. What the"
            " workspace holds now is backed up first, so this can be taken back.",
            name=names.get(chosen, chosen),
        )
        title, button = say("Restore this backup?"), say("Restore now")
        confirm(title, warning, button, lambda: restore(workspace.folder, path).messages)
