"""Examples, cut to the windows that a network trains on."""

from collections.abc import Iterable

from core.labels import Example, Task
from core.models.numeral_decoding import numeral_places
from core.models.tokens import Window, windows_of

Lesson = tuple[Window, Example]


def lessons_from(task: Task, examples: Iterable[Example]) -> list[Lesson]:
    """The windows that have something to teach."""
    return [
        (window, example)
        for example in examples
        for window in windows_of(example.text)
        if task is Task.EVENTS
        or numeral_places(window, (numeral.span for numeral in example.labelling.numerals))
    ]
