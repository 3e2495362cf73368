"""Teach "nothing here" from labelled data in which every sentence has an event."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from core.labels import Example, Labelling
from trainer.trigger_words import TriggerWords

_CLAUSE = re.compile(r"[^,;，；。]+[,;，；。]?")


def with_wider_coverage(example: Example, words: TriggerWords) -> Example:
    """A file says nothing of the types it lacks, but without a trigger word there is no event."""
    covers = example.labelling.covers | words.ruled_out(example.text)
    return replace(example, labelling=replace(example.labelling, covers=covers))


def event_free_clauses(
    examples: Sequence[Example], words: TriggerWords, count: int, seed: int
) -> list[Example]:
    """Runs of clauses that hold no labelled trigger, as passages of their own."""
    found = []
    for example in examples:
        triggers = [event.trigger for event in example.labelling.events]
        runs = [""]
        for clause in _CLAUSE.finditer(example.text):
            if any(clause.start() < one.end and one.start < clause.end() for one in triggers):
                runs.append("")
            else:
                runs[-1] += clause.group()
        # A clause that repeats a labelled trigger would be the event if it stood alone.
        repeated = [trigger.of(example.text) for trigger in triggers]
        found += [
            Example(
                run.rstrip(",;，；。") + "。",
                Labelling((), example.labelling.covers | words.ruled_out(run)),
            )
            for run in runs
            if len(run) >= 15 and not any(word in run for word in repeated)
        ]
    return random.Random(seed).sample(found, min(count, len(found)))
