"""Two reviewers' answers side by side, for a lead to choose between."""

import streamlit as st

from core.labels import Event, Label, Task
from core.schema import Schema
from db.agreement import differences, settle
from db.event_types import load_schema
from db.opinions import gist
from db.surroundings import Surroundings, surroundings
from db.workspace import Workspace
from pages.parts.alerts import faults_shown
from pages.parts.label_names import CATEGORY_NAMES
from pages.parts.language import literal, plain, role_label, say, type_label

_LISTED = 5


def type_name(schema: Schema, task: Task, key: str) -> str:
    return type_label(schema.by_key[key]) if task is Task.EVENTS else plain(CATEGORY_NAMES[key])


def _parts(label: Label, document: str, schema: Schema) -> dict[object, str]:
    """What a label says, piece by piece, each under a key that another's equal piece shares."""
    words = label.anchor.of(document)
    if not isinstance(label, Event):
        return {
            (
                label.span,
                label.category,
            ): f"{type_name(schema, Task.NUMERALS, label.category)} {words}",
            (label.span, label.claim): say("Claim") if label.claim else say("Not a claim"),
        }
    event, roles = (label.type, label.trigger), schema.by_key[label.type].by_key
    parts: dict[object, str] = {event: f"{type_name(schema, Task.EVENTS, label.type)} {words}"}
    for one in label.arguments:
        parts[event, one] = f"{role_label(roles[one.role])} {one.span.of(document)}"
    return parts


def _answer(shown: Surroundings, place: int, schema: Schema) -> str:
    """In Markdown, with what the other reviewer did not say marked."""
    own, other = (shown.state.opinions[at].labelling for at in (place, 1 - place))
    shared = {key for label in other.labels for key in _parts(label, shown.document, schema)}
    lines = []
    for label in own.labels:
        parts = _parts(label, shown.document, schema)
        differs = label.kind in other.covers and gist(label) not in map(gist, other.labels)
        # If every piece is shared, it is their grouping that differs.
        marked = (parts.keys() - shared or parts.keys()) if differs else set()
        pieces = {key: literal(" ".join(text.split())) for key, text in parts.items()}
        lines.append(
            " · ".join(
                f":orange-background[{text}]" if key in marked else text
                for key, text in pieces.items()
            )
        )
    return "\n".join(f"- {line}" for line in lines or [say("Nothing here")])


def differences_section(workspace: Workspace, task: Task) -> None:
    st.subheader(say("Differences to settle"))
    schema = load_schema(workspace)
    for shown in surroundings(workspace, differences(workspace, task, _LISTED)):
        state = shown.state
        with st.container(border=True):
            st.text(state.text)
            for place, column in enumerate(st.columns(2)):
                column.text(state.opinions[place].author)
                column.markdown(_answer(shown, place, schema))
                # Keyed by the decision, so that a click never counts for a newer answer.
                if column.button(say("Use this answer"), key=f"settle-{state.decision_id}-{place}"):
                    with faults_shown():
                        settle(workspace, state, place)
                        st.rerun()
            st.page_link(
                "pages/review.py",
                label=say("Neither: correct it in Review"),
                icon=":material/edit:",
                query_params={"passage": str(state.id), "task": task},
            )
