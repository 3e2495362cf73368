"""Passages with suggestions of a test's own choosing."""

from dataclasses import replace

from core.labels import Task
from db.models import active_versions
from db.review import review
from db.suggestions import Suggested, store_suggestions
from tests.support.sentences import ccks_records, json_lines
from tests.support.stored import add, states


def suggested(workspace, examples, sure=0.9, *, task=Task.EVENTS, name="a.jsonl", version=None):
    """Store the examples' text, suggest their labels, and return the passages' ids."""
    add(workspace, name, json_lines(ccks_records(examples, labelled=False)))
    by_text = {state.text: state.id for state in states(workspace)}
    ids = [by_text[example.text] for example in examples]
    labels = {}
    for place, example in enumerate(examples):
        own = sure[place] if isinstance(sure, list) else sure
        found = [replace(label, confidence=own) for label in example.labelling.labels]
        labels[ids[place]] = Suggested(found, 1 - own)
    store_suggestions(workspace, task, version or active_versions(workspace)[task].id, labels)
    return ids


def state(workspace, passage_id):
    return next(one for one in states(workspace) if one.id == passage_id)


def accept(workspace, passage_id, **options):
    seen = state(workspace, passage_id)
    return review(workspace, seen, seen.suggested, **options)


def reject(workspace, passage_id, **options):
    return review(workspace, state(workspace, passage_id), [], **options)
