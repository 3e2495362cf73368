"""Hand each reviewer passages that nobody else has in hand.

A tab holds the passage on its screen and those fetched ahead. Each request for more renews its
holds, so they lapse when the reviewer leaves.
"""

import math
import threading
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, insert, select

from db.acting import acting
from db.columns import compact_json, now
from db.double_review import own_view
from db.filters import Filter
from db.queues import Queue, next_passages
from db.scope import held_by_others
from db.states import PassageState
from db.tables import holds, passages
from db.workspace import Workspace

LEASE = timedelta(minutes=2)  # a browser wakes a hidden tab once a minute
_MOST_BUSY = 200

# Two who read a queue at once would pick the same passages, and one would be left with none.
_taking_turns = threading.Lock()


def hand_out(
    workspace: Workspace,
    narrowed: Filter,
    queue: Queue,
    *,
    tab: str,
    limit: int,
    busy: Sequence[int] = (),
) -> list[PassageState]:
    """The tab's next passages. `busy` are those that it is showing or saving."""
    holder = acting().email
    if holder is None:
        return next_passages(workspace, narrowed, queue, limit=limit, exclude=busy)
    own = (holds.c.tab == tab) & (holds.c.holder == holder)
    question = compact_json([narrowed.to_json(), queue])
    with _taking_turns:
        with workspace.reading() as connection:
            held = select(holds.c.passage_id).where(own, holds.c.question == question)
            kept = connection.scalars(held.order_by(holds.c.position)).all()
        due = next_passages(workspace, narrowed, queue, limit=limit + 1, exclude=busy, kept=kept)
        # Of a queue's last passages half are left, or whoever came first would hold them all.
        states = due[:limit] if len(due) > limit else due[: math.ceil(len(due) / 2)]
        wanted = list(dict.fromkeys([*busy[:_MOST_BUSY], *(state.id for state in states)]))
        if not (wanted or kept):
            return []
        free = select(passages.c.id).where(passages.c.id.in_(wanted))
        hold = {"tab": tab, "task": narrowed.task, "holder": holder, "question": question}
        with workspace.writing() as connection:
            connection.execute(delete(holds).where(own | (holds.c.until < now())))
            won = set(connection.scalars(free.where(~held_by_others(narrowed.task))))
            rows = [
                hold | {"passage_id": one, "position": position, "until": now() + LEASE}
                for position, one in enumerate(wanted)
                if one in won
            ]
            if rows:
                connection.execute(insert(holds), rows)
    return [own_view(state) for state in states if state.id in won]
