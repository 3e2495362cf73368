"""Schema: add, rename, retire and bring back event types and their roles."""

import streamlit as st

from core.schema import EventType, Role, ValueKind
from db import schema_edits
from db.acting import acting
from db.event_types import load_schema
from pages.parts.alerts import faults_shown
from pages.parts.language import literal, say, type_label
from pages.parts.session import current_workspace

workspace = current_workspace()
locked = not acting().lead
HOLDS = {
    ValueKind.TEXT: say("A name or other text"),
    ValueKind.MONEY: say("An amount of money"),
    ValueKind.SHARES: say("A number of shares"),
    ValueKind.PROPORTION: say("A proportion"),
    ValueKind.DATE: say("A date"),
}


def type_form(known: EventType | None) -> None:
    with st.form("type", border=False):
        name = st.text_input(say("Name in files"), known.name if known else "")
        english = st.text_input(say("English label"), known.english if known else "")
        if st.form_submit_button(say("Save changes"), type="primary"):
            with faults_shown():
                saved = schema_edits.save_type(
                    workspace, known.key if known else None, name, english
                )
                st.session_state["schema-saved"] = saved.key
                st.rerun()


def role_form(event_type: EventType, known: Role | None) -> None:
    role = known or Role("", "", "", "")
    with st.form("role", border=False):
        name = st.text_input(say("Name in files"), role.name)
        chinese = st.text_input(say("Chinese label"), role.chinese)
        english = st.text_input(say("English label"), role.english)
        kinds = list(HOLDS)
        holds = st.selectbox(say("It holds"), kinds, kinds.index(role.holds), HOLDS.__getitem__)
        if st.form_submit_button(say("Save changes"), type="primary"):
            with faults_shown():
                schema_edits.save_role(
                    workspace,
                    event_type.key,
                    role.key or None,
                    name,
                    chinese=chinese,
                    english=english,
                    holds=None if holds is role.holds else holds,
                )
                st.rerun()


def shown(text: str, *, retired: bool) -> str:
    return f"~~{literal(text)}~~ ({say('retired')})" if retired else literal(text)


def retire_button(entry: EventType | Role, key: str) -> bool:
    return st.button(
        say("Bring back") if entry.retired else say("Retire"), key=key, disabled=locked
    )


def role_row(event_type: EventType, role: Role) -> None:
    key = f"{event_type.key}/{role.key}"
    name, labels, holds, buttons = st.columns([2, 3, 2, 3], vertical_alignment="center")
    name.markdown(shown(role.name, retired=role.retired))
    labels.text(" · ".join(dict.fromkeys((role.chinese, role.english))))
    holds.caption(HOLDS[role.holds])
    with buttons, st.container(horizontal=True, horizontal_alignment="right"):
        if st.button(say("Edit role"), key=f"edit-{key}", disabled=locked):
            st.dialog(say("Edit role"))(role_form)(event_type, role)
        if retire_button(role, f"retire-role-{key}"):
            schema_edits.retire_role(workspace, event_type.key, role.key, retired=not role.retired)
            st.rerun()


st.title(say("Schema"))
st.caption(
    say("Only a lead can change the schema.")
    if locked
    else say(
        "Renaming or retiring loses no label. What is retired is no longer suggested or reviewed."
    )
)
schema = load_schema(workspace)
types, detail = st.columns([1, 3], gap="large")
with types:
    names = {one.key: shown(type_label(one), retired=one.retired) for one in schema.types}
    # The radio is made anew when a name changes, so the choice is kept beside it.
    last = st.session_state.get("schema-saved")
    place = list(names).index(last) if last in names else 0
    picked = st.radio(say("Event types"), list(names), place, names.__getitem__)
    if st.button(say("Add an event type"), icon=":material/add:", disabled=locked):
        st.dialog(say("Add an event type"))(type_form)(None)
chosen = schema.by_key[picked]
if picked != last:
    st.session_state["schema-saved"] = picked
    if last is not None:
        st.rerun()
with detail, st.container(border=True):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(names[chosen.key], anchor=False)
        if st.button(say("Rename type"), disabled=locked):
            st.dialog(say("Rename type"))(type_form)(chosen)
        retiring = retire_button(chosen, "retire-type")
    if retiring:
        with faults_shown():
            schema_edits.retire_type(workspace, chosen.key, retired=not chosen.retired)
            st.rerun()
    for own in chosen.roles:
        role_row(chosen, own)
    if not chosen.roles:
        st.info(say("Add its roles, then label examples: in Review, filter by this type."))
    if st.button(say("Add a role"), icon=":material/add:", disabled=locked):
        st.dialog(say("Add a role"))(role_form)(chosen, None)
