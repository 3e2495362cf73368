"""Find an encoder's files: in a folder, in the hub's cache, or by downloading them."""

from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError
from tqdm import tqdm

from core.messages import FinSieveError, Message
from core.progress import Progress

_FILES = ["*.json", "vocab.txt", "*.safetensors"]


def encoder_files(name: str, revision: str | None, progress: Progress) -> Path:
    if Path(name).is_dir():
        return Path(name).resolve()
    try:
        cached = snapshot_download(
            name, revision=revision, allow_patterns=_FILES, local_files_only=True
        )
        # An interrupted download leaves the small files without the weights.
        if any(Path(cached).glob("*.safetensors")):
            return Path(cached)
    except (LocalEntryNotFoundError, ValueError):
        pass
    try:
        return _download(name, revision, progress)
    except Exception as error:  # the hub client raises its HTTP library's errors too
        raise FinSieveError(
            "Could not download the encoder {name} ({reason}). Check the name and the connection,"
            " or set HF_ENDPOINT to a mirror. To work offline, run FinSieve once on a connected"
            " machine and copy its Hugging Face cache (~/.cache/huggingface) to this one.",
            name=name,
            reason=type(error).__name__,
        ) from error


def _download(name: str, revision: str | None, progress: Progress) -> Path:
    byte_counters = []

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False})
            if self.unit == "B":
                byte_counters.append(self)

        def display(self, *_: Any, **__: Any) -> None:
            """Draw nothing: the counts go to `progress`."""

    stage = Message("Downloading the encoder {name} (first run only)", name=name)
    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(
            snapshot_download, name, revision=revision, allow_patterns=_FILES, tqdm_class=Counter
        )
        while not wait([download], timeout=0.2).done:
            counts = [(counter.n, counter.total or 0) for counter in byte_counters]
            progress(stage, *max(counts, default=(0, 0)))
    return Path(download.result())
