"""The serving path: texts in, labels out. Suggestions, `extract` and the gate all use it."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from core.documents import Document, numerals_asked
from core.labels import Label, Labelling, Numeral, Task
from core.models.event_decoding import decode_events
from core.models.manifest import Manifest, ModelFolder
from core.models.numeral_decoding import decode_numerals
from core.models.runtime import Encoder, Heads, device, load_encoder, load_heads
from core.models.tokens import Batch, Window, length_sorted_batches
from core.numerals.finder import find_numerals
from core.numerals.rules import matching_rule
from core.progress import Progress, silent
from core.schema import Schema
from core.spans import Span

Result = TypeVar("Result")
Prediction = dict[Task, list[Label]]


class Query(NamedTuple):
    text: str
    numerals: tuple[Span, ...] | None = None  # None: find them


@dataclass(frozen=True)
class LoadedModel:
    manifest: Manifest
    encoder: Encoder
    heads: Heads


def in_batches(
    windows: Sequence[Window], work: Callable[[list[int]], Result]
) -> Iterator[tuple[list[int], Result]]:
    """Run `work` on length-sorted batches of window indices, on every core or on the GPU."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads, tokens = (min(cores or 1, 16), 512) if device() == "cpu" else (1, 16384)
    batches = length_sorted_batches([len(window) for window in windows], tokens=tokens)
    pool = ThreadPoolExecutor(threads)
    try:
        yield from zip(batches, pool.map(work, batches), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-6)
    return math.log(bounded / (1 - bounded))


class Predictor:
    """One model a task. Models on the same encoder share its one pass over each passage."""

    def __init__(self, models: Sequence[LoadedModel], *, rules: bool = True) -> None:
        self.models = models
        self._rules = rules

    @staticmethod
    def load(folders: Sequence[ModelFolder], progress: Progress = silent) -> "Predictor":
        specs = {folder.manifest.encoder.digest: folder.manifest.encoder for folder in folders}
        encoders = {digest: load_encoder(spec, progress) for digest, spec in specs.items()}
        return Predictor(
            [
                LoadedModel(
                    folder.manifest,
                    encoders[folder.manifest.encoder.digest],
                    load_heads(folder, progress),
                )
                for folder in folders
            ]
        )

    def predict(self, queries: Sequence[Query]) -> list[Prediction]:
        results: dict[Query, Prediction] = {query: {} for query in queries}  # repeats run once
        for encoder in dict.fromkeys(model.encoder for model in self.models):
            self._predict_with(encoder, results)
        return [results[query] for query in queries]

    def label(self, documents: Sequence[Document], schema: Schema) -> None:
        """Put suggestions in the place of whatever labels the documents have."""
        passages = [(document, one) for document in documents for one in document.passages]
        queries = [
            Query(
                one.span.of(document.text),
                numerals_asked([t.span for t in document.targets], tabular=one.tabular),
            )
            for document, one in passages
        ]
        for (_, passage), prediction in zip(passages, self.predict(queries), strict=True):
            passage.labellings = {
                task: Labelling(tuple(schema.offered(labels))).shifted(passage.span.start)
                for task, labels in prediction.items()
            }

    def _predict_with(self, encoder: Encoder, results: Mapping[Query, Prediction]) -> None:
        models = [model for model in self.models if model.encoder is encoder]
        tasks = [model.manifest.task for model in models]
        owners: list[Query] = []
        windows: list[Window] = []
        numerals: list[Sequence[Span]] = []
        for query, prediction in results.items():
            prediction.update({task: [] for task in tasks})
            spans: Sequence[Span] = ()
            if Task.NUMERALS in tasks:
                spans = find_numerals(query.text) if query.numerals is None else query.numerals
            if spans or Task.EVENTS in tasks:
                for window in encoder.tokenizer.windows(query.text):
                    owners.append(query)
                    windows.append(window)
                    numerals.append(spans)

        def work(indices: list[int]) -> list[list[list[Label]]]:
            chosen = [windows[index] for index in indices]
            batch = Batch.of(chosen, encoder.encode(chosen))
            return [
                decode_events(model.heads, model.manifest, batch)
                if model.manifest.task is Task.EVENTS
                else decode_numerals(model.heads, batch, [numerals[index] for index in indices])
                for model in models
            ]

        for indices, by_model in in_batches(windows, work):
            for model, by_window in zip(models, by_model, strict=True):
                for index, labels in zip(indices, by_window, strict=True):
                    query = owners[index]
                    found = results[query][model.manifest.task]
                    found += [self._finished(one, query.text, model.manifest) for one in labels]
                    found.sort(key=lambda label: label.anchor)

    def _finished(self, label: Label, text: str, manifest: Manifest) -> Label:
        if isinstance(label, Numeral) and self._rules and (rule := matching_rule(text, label.span)):
            label = replace(label, category=rule.category, rule=rule.name)
        slope, intercept = manifest.calibration
        calibrated = 1 / (1 + math.exp(-slope * log_odds(label.confidence or 0) - intercept))
        return replace(label, confidence=round(calibrated, 3))
