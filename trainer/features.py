"""A frozen encoder's output for training passages, cached on disk under a size cap."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.labels import Example
from core.messages import Message
from core.models.manifest import EncoderSpec, ModelFolder
from core.models.predictor import LoadedModel, in_batches, load_model
from core.models.runtime import device, load_encoder
from core.models.tokens import Array, windows_of
from core.progress import Progress

CAP_BYTES = 4 * 2**30


class FeatureCache:
    """An encoder that reads from the cache what `fill` has put there."""

    def __init__(self, folder: Path, spec: EncoderSpec, progress: Progress) -> None:
        self._folder, self._spec, self._progress = folder, spec, progress
        self._encoder = load_encoder(spec, progress)
        folder.mkdir(parents=True, exist_ok=True)

    def _path(self, text: str) -> Path:
        key = (self._spec.digest + device() + text).encode()
        return self._folder / f"{hashlib.blake2b(key, digest_size=16).hexdigest()}.f16"

    def _size(self, text: str) -> int:
        return 2 * (len(text) + 2) * self._spec.width

    def _holds(self, text: str) -> bool:
        """A file that a kill or a full disk cut short counts as missing."""
        path = self._path(text)
        return path.exists() and path.stat().st_size == self._size(text)

    def fill(self, texts: Iterable[str], cap: int = CAP_BYTES) -> None:
        """Cache as many of the texts as fit. Other entries make room, the oldest first."""
        wanted: dict[Path, str] = {}
        for text in dict.fromkeys(texts):
            if self._size(text) <= cap:
                wanted[self._path(text)] = text
                cap -= self._size(text)
        others = [(path.stat(), path) for path in self._folder.iterdir() if path not in wanted]
        for status, path in sorted(others, key=lambda entry: -entry[0].st_mtime):
            cap -= status.st_size
            if cap < 0:
                path.unlink(missing_ok=True)

        missing = [text for text in wanted.values() if not self._holds(text)]

        def store(indices: list[int]) -> int:
            chosen = [missing[index] for index in indices]
            for text, features in zip(chosen, self._encoder.encode(chosen), strict=True):
                self._path(text).write_bytes(features.astype(np.float16).tobytes())
            return len(chosen)

        done = 0
        for count in in_batches(list(map(len, missing)), store):
            done += count
            self._progress(Message("Reading the training passages"), done, len(missing))

    def halved(self, texts: Sequence[str]) -> list[Array]:  # each [tokens, width] of float16
        found = {
            text: np.fromfile(self._path(text), dtype=np.float16).reshape(-1, self._spec.width)
            for text in texts
            if self._holds(text)
        }
        if missing := [text for text in texts if text not in found]:
            for text, features in zip(missing, self._encoder.encode(missing), strict=True):
                found[text] = features.astype(np.float16)
        return [found[text] for text in texts]

    def encode(self, texts: Sequence[str]) -> list[Array]:
        return [features.astype(np.float32) for features in self.halved(texts)]


def load_cached(
    model: ModelFolder, examples: Sequence[Example], folder: Path, progress: Progress
) -> LoadedModel:
    """A model on one encoder, which reads these examples once however often they are asked."""
    frozen = FeatureCache(folder, model.manifest.members[0].encoder, progress)
    frozen.fill(window.folded for example in examples for window in windows_of(example.text))
    loaded = load_model(model, progress)
    return replace(loaded, members=[replace(one, encoder=frozen) for one in loaded.members])
