"""Scores of predicted labels against gold ones. docs/formats.md defines each."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from core.labels import Event, Label, Labelling, Task
from core.spans import Span

Scores = dict[str, float]
Pair = tuple[Labelling, Sequence[Label]]
"""A passage's gold labelling, and what was predicted for it."""

HEADLINES = {
    Task.EVENTS: ("TC", "AC", "CCKS"),
    Task.NUMERALS: ("claim_micro", "category_micro"),
}


@dataclass
class _Tally:
    hits: float = 0
    predicted: int = 0
    gold: int = 0

    def add(self, hits: float, predicted: int, gold: int) -> None:
        self.hits += hits
        self.predicted += predicted
        self.gold += gold

    @property
    def f1(self) -> float:
        total = self.predicted + self.gold
        return 200 * self.hits / total if total else 100.0


def _casee_sets(events: Sequence[Event]) -> dict[str, set[Hashable]]:
    arguments = [(event.type, one) for event in events for one in event.arguments]
    return {
        "TI": {event.trigger for event in events},
        "TC": {(event.type, event.trigger) for event in events},
        "AI": {(event_type, one.span) for event_type, one in arguments},
        "AC": {(event_type, one.span, one.role) for event_type, one in arguments},
    }


def _ccks_hits(gold: Sequence[Event], predicted: Sequence[Event]) -> float:
    unused = [(event.type, set(event.mentions)) for event in predicted]
    hits = 0.0
    for event in gold:
        wanted = set(event.mentions)
        f1s = [
            len(wanted & found) / (len(wanted) + len(found)) if event_type == event.type else 0
            for event_type, found in unused
        ]
        if any(f1s):
            _, found = unused.pop(f1s.index(max(f1s)))
            hits += len(wanted & found) / len(wanted)
    return hits


def _event_scores(pairs: Iterable[Pair]) -> Scores:
    tallies = {name: _Tally() for name in ("TI", "TC", "AI", "AC", "CCKS")}
    for labelling, labels in pairs:
        gold = [event for event in labelling.events if event.type in labelling.covers]
        predicted = [e for e in Labelling(tuple(labels)).events if e.type in labelling.covers]
        found = _casee_sets(predicted)
        for name, wanted in _casee_sets(gold).items():
            tallies[name].add(len(wanted & found[name]), len(found[name]), len(wanted))
        tallies["CCKS"].add(_ccks_hits(gold, predicted), len(predicted), len(gold))
    return {name: tally.f1 for name, tally in tallies.items()}


def _numeral_scores(pairs: Iterable[Pair]) -> Scores:
    from sklearn.metrics import f1_score  # a second to import, and events do not need it

    rows = []
    for labelling, labels in pairs:
        found = {numeral.span: numeral for numeral in Labelling(tuple(labels)).numerals}
        rows += [(numeral, found.get(numeral.span)) for numeral in labelling.numerals]
    scores = {}
    for field in ("claim", "category"):
        gold = [str(getattr(numeral, field)) for numeral, _ in rows]
        predicted = [str(getattr(answer, field)) if answer else "" for _, answer in rows]
        classes = sorted({*gold, *predicted} - {""})
        for average in ("micro", "macro"):
            f1 = f1_score(gold, predicted, labels=classes, average=average) if rows else 0
            scores[f"{field}_{average}"] = 100 * float(f1)
    return scores


def score(task: Task, pairs: Iterable[Pair]) -> Scores:
    """F1 scores in percent. Event types outside a passage's coverage count on neither side."""
    scores = _event_scores(pairs) if task is Task.EVENTS else _numeral_scores(pairs)
    return {name: round(value, 2) for name, value in scores.items()}


def overall(task: Task, scores: Scores) -> float:
    """The one number by which two models are compared."""
    return sum(scores[name] for name in HEADLINES[task]) / len(HEADLINES[task])


def _parts(labels: Iterable[Label]) -> dict[tuple[str, str], set[Span]]:
    parts: dict[tuple[str, str], set[Span]] = defaultdict(set)
    for label in labels:
        if isinstance(label, Event):
            for mention in label.mentions:
                parts[label.type, mention.role].add(mention.span)
        else:
            parts[label.kind, label.category].add(label.span)
            parts[label.kind, "claim"].update([label.span] * label.claim)
    return parts


def breakdown(pairs: Iterable[Pair]) -> list[tuple[str, str, int, float]]:
    """For each type and role, or each numeral category and the claim: the gold count and F1."""
    tallies: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
    for labelling, labels in pairs:
        gold, found = _parts(labelling.labels), _parts(labels)
        for part in {*gold, *found}:
            if part[0] in labelling.covers:
                tallies[part].add(len(gold[part] & found[part]), len(found[part]), len(gold[part]))
    return [(*part, tally.gold, round(tally.f1, 1)) for part, tally in sorted(tallies.items())]
