"""Where a text holds none of a type's trigger words, that type can be taken as absent."""

from collections import Counter
from collections.abc import Iterable

from core.folding import fold
from core.labels import Example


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
