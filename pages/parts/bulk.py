"""Bulk accept: what a threshold would take and how right it has been, then one button."""

import streamlit as st

from core.messages import Message
from core.progress import Progress
from db import bulk
from db.filters import Filter
from db.precision import FEWEST, Precision
from pages.parts.alerts import markdown
from pages.parts.language import say
from pages.parts.session import current_workspace


def _progress_bar() -> Progress:
    bar = st.empty()

    def show(stage: Message, done: float, total: float) -> None:
        bar.progress(done / total, text=markdown(stage))

    return show


def _evidence(precision: Precision) -> str:
    if not precision.is_measured:
        return say(
            "Too few to say: {count} passages this confident were reviewed one by one, and it"
            " takes {fewest}. Review some under “Most confident first”.",
            count=precision.passages,
            fewest=FEWEST,
        )
    measured = say(
        "Of {offered} suggestions in {passages} passages this confident that were reviewed one by"
        " one, {right} were exactly right. The true precision is probably above {low:.0%}.",
        offered=precision.offered,
        passages=precision.passages,
        right=precision.right,
        low=precision.at_least,
    )
    earlier = say("Some of them came from earlier models.") if precision.earlier_models else ""
    return f"{measured} {earlier}"


def _finish(outcome: str) -> None:
    st.session_state["bulk-outcome"] = outcome
    st.session_state["bulk-changes"] = bulk_changes() + 1
    st.rerun()


def bulk_changes() -> int:
    """Goes up with each bulk accept or undo, after which passages sent ahead are out of date."""
    return int(st.session_state.get("bulk-changes", 0))


def _dialog(narrowed: Filter) -> None:
    workspace = current_workspace()
    percent = st.slider(
        say("Every suggestion in the passage is at least"), 50, 100, 90, format="%d%%"
    )
    # The click must take what was on screen, not what a new count would find.
    seen: bulk.Preview | None = st.session_state.get("bulk-preview")
    if not (st.session_state.get("bulk-accept") and seen):
        seen = st.session_state["bulk-preview"] = bulk.preview(workspace, narrowed, percent / 100)
    count, precision = len(seen.versions), seen.precision
    taken, measured = st.columns(2)
    taken.metric(say("Passages it takes"), f"{count:,}")
    measured.metric(
        say("Measured precision"), f"{precision.share:.1%}" if precision.is_measured else "—"
    )
    st.caption(_evidence(precision))
    st.caption(say("The filters apply. Flagged, skipped and labelled passages are never taken."))
    label = say("Accept {count:,} passages", count=count)
    if st.button(label, type="primary", disabled=not count, key="bulk-accept"):
        batch = bulk.accept(workspace, seen, _progress_bar())
        _finish(say("Accepted {count:,} passages in bulk.", count=batch.passages))
    if last := bulk.last_batch(workspace, narrowed.task):
        label = say("Undo the last bulk accept ({count:,} passages)", count=last.passages)
        if st.button(label, icon=":material/undo:", key=f"bulk-undo-{last.id}"):
            undone = bulk.undo(workspace, narrowed.task, last.id, _progress_bar())
            _finish(say("Reopened {count:,} passages.", count=undone))


def bulk_accept_panel(filter: Filter) -> None:
    """A button. Nothing is counted until it is pressed."""
    if outcome := st.session_state.pop("bulk-outcome", None):
        st.toast(outcome, icon=":material/done_all:")
    if st.button(say("Bulk accept"), icon=":material/done_all:"):
        st.dialog(say("Bulk accept"))(_dialog)(filter)
