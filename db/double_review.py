"""What becomes of a review when two people are to read the passage."""

import zlib
from dataclasses import replace

from sqlalchemy import Connection

from core.messages import FinSieveError
from db.acting import acting
from db.decisions import Action, Decision
from db.opinions import Opinion, Unsettled, differing_kinds, merged
from db.settings import settings_in
from db.states import PassageState


def _is_drawn(connection: Connection, state: PassageState) -> bool:
    return zlib.crc32(str(state.id).encode()) % 100 < settings_in(connection).double_review


def own_view(state: PassageState) -> PassageState:
    """An unsettled passage shows a reviewer their own answer, and a lead one to settle from."""
    if not state.unsettled:
        return state
    person = acting()
    settles = person.lead and state.unsettled is Unsettled.DIFFERING
    own = [one for one in state.opinions if one.author == person.email]
    for author, labelling in own or (state.opinions if settles else ()):
        return replace(state, origin=Action.OPINION, decided=labelling, decided_by=author)
    return state


def weighed(connection: Connection, current: PassageState, review: Decision) -> Decision:
    """The review as it is stored: as it stands, as one opinion of two, or as the last word."""
    person = acting()
    if current.origin or not (
        current.opinions or (person.email and _is_drawn(connection, current))
    ):
        return review
    if not person.email or (person.lead and current.unsettled is Unsettled.DIFFERING):
        labelling = merged(review.labelling, current.opinions)
        return replace(review, action=Action.SETTLE, labelling=labelling, opinions=current.opinions)
    others = [one for one in current.opinions if one.author != person.email]
    if len(others) > 1:
        raise FinSieveError("Two reviewers differ on this passage, so a lead must settle it.")
    opinions = (*others, Opinion(person.email, review.labelling))
    if others and not differing_kinds(others[0].labelling, review.labelling):
        labelling, both = merged(review.labelling, others), f"{others[0].author}; {person.email}"
        return replace(review, labelling=labelling, opinions=opinions, decided_by=both)
    return replace(
        review, action=Action.OPINION, origin=None, labelling=current.decided, opinions=opinions
    )
