"""Two reviewers' answers side by side, for a lead to choose between."""

import streamlit as st

from core.labels import Event, Label, Task
from core.schema import Schema
from core.spans import Span
from db.agreement import differences, settle
from db.event_types import load_schema
from db.opinions import gist
from db.surroundings import Surroundings, surroundings
from db.workspace import Workspace
from pages.parts.alerts import faults_shown
from pages.parts.label_names import CATEGORY_NAMES, STAGE_NAMES
from pages.parts.language import literal, plain, role_label, say, type_label

_LISTED = 5


def type_name(schema: Schema, task: Task, key: str) -> str:
    return type_label(schema.by_key[key]) if task is Task.EVENTS else plain(CATEGORY_NAMES[key])


def _pieces(label: Label, shown: Surroundings, schema: Schema) -> dict[object, str]:
    """What a label says, each piece under a key that another's equal piece shares."""
    document, passage = shown.document, shown.state.span

    def words(name: str, span: Span) -> str:
        quoted = span.of(document)
        # Two answers that chose the same words in two places would look alike.
        place = document.count(quoted, passage.start, span.start) + 1
        repeated = span.start in range(*passage) and document.count(quoted, *passage) > 1
        return literal(" ".join(f"{name} “{quoted}”".split()) + f" ({place})" * repeated)

    if not isinstance(label, Event):
        name = type_name(schema, Task.NUMERALS, label.category)
        claim = say("Claim") if label.claim else say("Not a claim")
        return {(label.span, name): words(name, label.span), (label.span, label.claim): claim}
    event, roles = (label.type, label.trigger), schema.by_key[label.type].by_key
    pieces: dict[object, str] = {
        event: words(type_name(schema, Task.EVENTS, label.type), label.trigger)
    }
    for one in label.arguments:
        pieces[event, one] = words(role_label(roles[one.role]), one.span)
    if stage := label.choices.stage:
        pieces[event, stage] = plain(STAGE_NAMES[stage])
    if same_as := label.choices.same_as:
        pieces[event, same_as] = words(say("Same event"), same_as)
    if label.choices.apart:
        pieces[event, None] = say("Separate")
    return pieces


def _answer(shown: Surroundings, place: int, schema: Schema) -> str:
    """In Markdown, with what the other reviewer did not say marked."""
    own, other = (shown.state.opinions[at].labelling for at in (place, 1 - place))
    ours, theirs = (
        {
            key
            for label in one.only(own.covers & other.covers).labels
            for key in _pieces(label, shown, schema)
        }
        for one in (own, other)
    )
    lines = []
    for label in own.labels:
        pieces = _pieces(label, shown, schema)
        # If they gave the same pieces, it is their grouping into events that differs.
        regrouped = ours == theirs and gist(label) not in map(gist, other.labels)
        marked = ours if regrouped else ours - theirs
        lines.append(
            " · ".join(
                f":orange-background[{text}]" if key in marked else text
                for key, text in pieces.items()
            )
        )
    return "\n".join(f"- {line}" for line in lines or [say("Nothing here")])


def differences_section(workspace: Workspace, task: Task) -> None:
    st.subheader(say("Differences to settle"))
    st.caption(
        say("What only one of them said is marked. (2) is the second time that words occur.")
    )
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
