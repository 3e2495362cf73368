"""More training sentences, made from the labelled ones: other names, and shorter forms."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.labels import Argument, Event, Example, Labelling
from core.spans import Span

# Roles that take the same kind of filler, so that one can stand in for another.
_FILLERS = {
    **dict.fromkeys(("sub-org", "obj-org", "target-company"), "company"),
    **dict.fromkeys(("sub-per", "obj-per"), "person"),
    **dict.fromkeys(("money", "amount"), "money"),
    **dict.fromkeys(("proportion", "share-org", "share-per"), "proportion"),
    **{role: role for role in ("sub", "obj", "date", "institution")},
}
_CLAUSE = re.compile(r"[^,;，；。]+")
_PUNCTUATION = re.compile(r"[,;，；。]")
_PLACEHOLDERS = [stem + ending for stem in "甲乙丙丁ABCD" for ending in ("", "公司", "方")]


def _moved(example: Example, text: str, places: Mapping[int, int]) -> Example:
    """The example's labels on new text. `places` maps each old boundary to its new offset."""

    def moved(span: Span) -> Span:
        return Span(places[span.start], places[span.end])

    events = tuple(
        Event(
            event.type,
            moved(event.trigger),
            tuple(Argument(one.role, moved(one.span)) for one in event.arguments),
        )
        for event in example.labelling.events
    )
    return Example(text, replace(example.labelling, labels=events))


class Augmenter:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self._chance = random.Random(seed)
        self._words: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            for event in example.labelling.events:
                for one in event.arguments:
                    if one.role in _FILLERS:
                        self._words[_FILLERS[one.role]].append(one.span.of(example.text))

    def swapped(self, example: Example) -> Example:
        """The sentence with other names, amounts and dates, each changed wherever it occurs."""
        mentions = [one for event in example.labelling.events for one in event.mentions]
        new = {
            one.span.of(example.text): self._chance.choice(self._words[_FILLERS[one.role]])
            for one in mentions
            if one.role in _FILLERS and self._chance.random() < 0.8
        }
        if not new:
            return example
        boundaries = {offset for one in mentions for offset in one.span}
        pattern = "|".join(map(re.escape, sorted(new, key=len, reverse=True)))
        places: dict[int, int] = {}
        text, done = "", 0
        for match in re.finditer(pattern, example.text):
            if not any(match.start() < offset < match.end() for offset in boundaries):
                places |= {n: len(text) + n - done for n in range(done, match.start() + 1)}
                text += example.text[done : match.start()] + new[match.group()]
                done = match.end()
        places |= {n: len(text) + n - done for n in range(done, len(example.text) + 1)}
        return _moved(example, text + example.text[done:], places)

    def terse(self, example: Example) -> Example | None:
        """The one clause that holds all of a sentence's labels, as a headline would put it."""
        spans = [one.span for event in example.labelling.events for one in event.mentions]
        for clause in _CLAUSE.finditer(example.text):
            if len(spans) > 2 and all(Span(*clause.span()).contains(span) for span in spans):
                return Example(clause.group(), example.labelling.shifted(-clause.start()))
        return None

    def run_on(self, example: Example, quiet: Sequence[str]) -> Example:
        """The sentence amid event-free text without punctuation, as a table or a scan gives it."""
        before, after = (
            _PUNCTUATION.sub("", "".join(self._chance.sample(quiet, self._chance.randint(0, 5))))
            for _ in range(2)
        )
        return Example(before + example.text[:-1] + after, example.labelling.shifted(len(before)))

    def listed(self, covers: frozenset[str]) -> Example:
        """Several parties in one sentence, a clause each or with 分别: FewFC has few of either."""
        event_type, verb, party, role, kind = self._chance.choice(
            [
                ("减持", "减持", "sub", "share-org", "proportion"),
                ("质押", "质押", "sub-org", "proportion", "proportion"),
                ("投资", "投资", "sub", "money", "money"),
                ("中标", "中标", "sub", "amount", "money"),
            ]
        )
        count = self._chance.choice((1, 2, 2, 3))
        names = self._chance.choice((_PLACEHOLDERS, self._words["company"]))
        parties, values = (self._chance.sample(w, count) for w in (names, self._words[kind]))
        text = ""

        def add(word: str, before: str = "") -> Span:
            nonlocal text
            text += before + word
            return Span(len(text) - len(word), len(text))

        if count > 1 and self._chance.random() < 0.5:
            joints = ["", *["、"] * (count - 2), self._chance.choice("、和")]
            who, trigger = list(map(add, parties, joints)), add(verb, "分别")
            joints[-1] = self._chance.choice("、和")
            spans = list(zip(who, [trigger] * count, list(map(add, values, joints)), strict=True))
        else:
            spans = [
                (add(name, self._chance.choice("，，；") if text else ""), add(verb), add(value))
                for name, value in zip(parties, values, strict=True)
            ]
        events = tuple(
            Event(event_type, trigger, (Argument(party, name), Argument(role, value)))
            for name, trigger, value in spans
        )
        # FewFC labels a sale of shares as a transfer too, so that type is left unchecked.
        labelling = Labelling(events, covers - {"股份股权转让"})
        return Example(text + self._chance.choice(("", "。")), labelling)
