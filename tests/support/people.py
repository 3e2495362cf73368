"""A team of three, and someone who is not on it."""

from db.acting import Person, acting_as
from db.filters import Filter
from db.holds import hand_out
from db.queues import Queue

LEAD = Person("lead@example.com", lead=True)
ANALYST = Person("analyst@example.com")
SECOND = Person("second@example.com")
STRANGER = Person("stranger@example.com")


def handed(workspace, person, queue=Queue.DOCUMENT, *, limit=20, busy=()):
    with acting_as(person):
        return hand_out(workspace, Filter(), queue, tab="tab", limit=limit, busy=busy)
