"""Teach "nothing here" from labelled data in which every sentence has an event."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.folding import fold
from core.labels import Example, Labelling

_CLAUSE = re.compile(r"[^,;，；。]+[,;，；。]?")


class TriggerWords:
    """The words that trigger each type in the training data."""

    def __init__(self, examples: Iterable[Example]) -> None:
        counts = Counter(
            (event.type, fold(event.trigger.of(example.text)))
            for example in examples
            for event in example.labelling.events
        )
        self._words = [pair for pair, count in counts.items() if count > 1]
        self._types = frozenset(event_type for event_type, _ in self._words)

    def ruled_out(self, text: str) -> frozenset[str]:
        """The types of which the text holds no trigger word."""
        folded = fold(text)
        return self._types - {event_type for event_type, word in self._words if word in folded}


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
