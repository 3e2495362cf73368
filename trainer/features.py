"""The frozen encoder's output for training passages, cached on disk under a size cap."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.messages import Message
from core.models.manifest import EncoderSpec
from core.models.predictor import in_batches
from core.models.runtime import Encoder, device
from core.models.tokens import Array, Window
from core.progress import Progress
from core.storage import written_whole

CAP_BYTES = 4 * 2**30


class FeatureCache:
    def __init__(self, folder: Path, spec: EncoderSpec, encoder: Encoder, cap: int = CAP_BYTES):
        self._folder = folder
        self._spec = spec
        self._encoder = encoder
        self._cap = cap
        folder.mkdir(parents=True, exist_ok=True)

    def _path(self, window: Window) -> Path:
        key = (self._spec.digest + device()).encode() + window.ids.tobytes()
        return self._folder / f"{hashlib.blake2b(key, digest_size=16).hexdigest()}.f16"

    def fill(self, windows: Sequence[Window], progress: Progress) -> None:
        """Cache as many of the windows as fit. Other entries make room, the oldest first."""
        wanted: dict[Path, Window] = {}
        room = self._cap
        for window in windows:
            size, path = 2 * len(window) * self._spec.width, self._path(window)
            if path not in wanted and size <= room:
                wanted[path] = window
                room -= size
        others = [(path.stat(), path) for path in self._folder.iterdir() if path not in wanted]
        for status, path in sorted(others, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0:
                path.unlink()

        missing = [window for path, window in wanted.items() if not path.exists()]

        def store(indices: list[int]) -> None:
            chosen = [missing[index] for index in indices]
            for window, features in zip(chosen, self._encoder.encode(chosen), strict=True):
                with written_whole(self._path(window)) as draft:
                    features.astype(np.float16).tofile(draft)

        done = 0
        for indices, _ in in_batches(missing, store):
            done += len(indices)
            progress(Message("Reading the training passages"), done, len(missing))

    def features(self, window: Window) -> Array:  # [tokens, encoder width] of float16
        path = self._path(window)
        if path.exists():
            return np.fromfile(path, dtype=np.float16).reshape(len(window), self._spec.width)
        return self._encoder.encode([window])[0].astype(np.float16)
