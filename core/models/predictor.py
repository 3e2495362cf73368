"""The serving path: texts in, labels out. Suggestions, `extract` and the gate all use it."""

import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from core.labels import Label, Numeral, Prediction, Task
from core.models.batch import Batch, LoadedMember, Tap
from core.models.event_decoding import decode_events
from core.models.manifest import EncoderSpec, Manifest, ModelFolder
from core.models.numeral_decoding import decode_numerals
from core.models.runtime import Encoder, device, load_encoder, load_heads
from core.models.syntax import load_analyser
from core.models.tokens import Window, length_sorted_batches, windows_of
from core.numerals.finder import find_numerals
from core.numerals.rules import matching_rule
from core.progress import Progress, silent
from core.spans import Span
from core.wrapping import LIST_MARK

_LIST_MARK = re.compile(LIST_MARK)

Result = TypeVar("Result")


class Query(NamedTuple):
    text: str
    numerals: tuple[Span, ...] | None = None  # None: find them


@dataclass(frozen=True)
class LoadedModel:
    manifest: Manifest
    members: Sequence[LoadedMember]


def cores() -> int:
    """How many this process may fill. A Ray worker is told its share in FINSIEVE_THREADS."""
    if (given := os.environ.get("FINSIEVE_THREADS", "")).isdecimal():
        return max(int(given), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_batches(lengths: Sequence[int], work: Callable[[list[int]], Result]) -> Iterator[Result]:
    """Run `work` on length-sorted batches of indices, on every core or on the GPU."""
    threads, tokens = (min(cores(), 16), 512) if device() == "cpu" else (1, 16384)
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, length_sorted_batches(lengths, tokens=tokens))
    finally:
        pool.shutdown(cancel_futures=True)


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-6)
    return math.log(bounded / (1 - bounded))


def _shared_encoders(specs: Sequence[EncoderSpec], progress: Progress) -> dict[str, Encoder]:
    """By digest. One that is the lower part of another is read from that one's pass."""
    holders = {spec.lower_digest: spec.digest for spec in specs}
    encoders: dict[str, Encoder] = {}
    for spec in sorted(specs, key=lambda one: -one.layers):
        if holder := encoders.get(holders.get(spec.digest, "")):
            encoders[spec.digest] = Tap(holder, spec.width)
        elif spec.digest not in encoders:
            encoders[spec.digest] = load_encoder(spec, progress)
    return encoders


class Predictor:
    """One model a task. Members on the same encoder share its one pass over each passage."""

    def __init__(self, models: Sequence[LoadedModel]) -> None:
        self.models = {model.manifest.task: model for model in models}

    @staticmethod
    def load(folders: Sequence[ModelFolder], progress: Progress = silent) -> "Predictor":
        specs = [member.encoder for folder in folders for member in folder.manifest.members]
        encoders = _shared_encoders(specs, progress)
        models = []
        for folder in folders:
            members = []
            for index, member in enumerate(folder.manifest.members):
                load_analyser(member.design.syntax)
                heads = load_heads(folder, index, progress)
                encoder = encoders[member.encoder.digest]
                members.append(LoadedMember(member.design, encoder, heads, member.keeps))
            models.append(LoadedModel(folder.manifest, members))
        return Predictor(models)

    def predict(self, queries: Sequence[Query]) -> list[dict[Task, Prediction]]:
        # A passage that is repeated runs once.
        results = {query: {task: Prediction() for task in self.models} for query in queries}
        items = [
            (query, window, spans)
            for query in results
            if (spans := self._numerals(query)) or Task.EVENTS in self.models
            for window in windows_of(query.text)
        ]

        def work(indices: list[int]) -> list[tuple[Query, Task, Prediction]]:
            owners, windows, spans = zip(*(items[index] for index in indices), strict=True)
            return [
                (query, task, found)
                for task, by_window in self._decode(windows, spans).items()
                for query, found in zip(owners, by_window, strict=True)
            ]

        for part in in_batches([len(window) for _, window, _ in items], work):
            for query, task, found in part:
                manifest, whole = self.models[task].manifest, results[query][task]
                whole.labels += [_finished(label, query.text, manifest) for label in found.labels]
                whole.labels.sort(key=lambda label: label.anchor)
                whole.certainty *= found.certainty
        return [results[query] for query in queries]

    def _numerals(self, query: Query) -> Sequence[Span]:
        if Task.NUMERALS not in self.models:
            return ()
        if query.numerals is not None:
            return query.numerals
        mark = _LIST_MARK.match(query.text)  # the 3 of a leading "3." says nothing
        return [span for span in find_numerals(query.text) if not mark or span.end > mark.end()]

    def _decode(
        self, windows: Sequence[Window], spans: Sequence[Sequence[Span]]
    ) -> dict[Task, list[Prediction]]:
        batch = Batch([window.folded for window in windows])
        return {
            task: decode_events(model.members, model.manifest, batch, windows)
            if task is Task.EVENTS
            else decode_numerals(model.members, batch, windows, spans)
            for task, model in self.models.items()
        }


def load_model(folder: ModelFolder, progress: Progress = silent) -> LoadedModel:
    return Predictor.load([folder], progress).models[folder.manifest.task]


def _finished(label: Label, text: str, manifest: Manifest) -> Label:
    if isinstance(label, Numeral) and manifest.rules and (rule := matching_rule(text, label.span)):
        label = replace(label, category=rule.category, rule=rule.name)
    slope, intercept = manifest.calibration
    calibrated = 1 / (1 + math.exp(-slope * log_odds(label.confidence or 0) - intercept))
    return replace(label, confidence=round(calibrated, 3))
