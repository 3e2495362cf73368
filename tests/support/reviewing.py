"""Passages with chosen suggestions, for the tests of reviewing."""

from core.labels import Argument, Event, Numeral, Task
from db.models import active_versions
from db.suggestions import Suggested, store_suggestions
from tests.support.sentences import json_lines, span_of
from tests.support.stored import add, states


def event(text, kind, *arguments, trigger=None):
    """Each argument is a role and its words."""
    own = tuple(Argument(role, span_of(text, words), 0.9) for role, words in arguments)
    return Event(kind, span_of(text, trigger or kind), own, 0.9)


def numeral(text, words, category, *, claim=False, rule=None):
    return Numeral(span_of(text, words), category, claim, 0.8, rule=rule)


def offer(workspace, labels, *, task=Task.EVENTS, version=None):
    """Store suggestions, a list for each passage in order, as a model would."""
    version = version or active_versions(workspace)[task].id
    ids = [state.id for state in states(workspace)]
    found = {one: Suggested(own, 0.5) for one, own in zip(ids, labels, strict=True)}
    store_suggestions(workspace, task, version, found)


def stock(workspace, suggested, *, task=Task.EVENTS):
    """A passage for each text, with its suggestions. Returns their states."""
    records = [{"id": f"r{index}", "content": text} for index, text in enumerate(suggested)]
    add(workspace, "news.jsonl", json_lines(records))
    offer(workspace, list(suggested.values()), task=task)
    return states(workspace, task)


def said(state, text=None):
    """A passage's decided events in words: the type, then each argument's role and words."""
    return [
        (one.type, *((a.role, a.span.of(text or state.text)) for a in one.arguments))
        for one in state.decided.events
    ]
