"""Run encoders and heads on arrays: ONNX Runtime on a CPU, torch on CUDA.

The ONNX graphs are exported from the torch modules on first use and cached, so a later start on a
CPU imports neither torch nor transformers.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Protocol

import onnxruntime
from filelock import FileLock

from core.messages import Message
from core.models.manifest import EncoderSpec, ModelFolder
from core.models.tokens import Array, token_ids
from core.progress import Progress
from core.storage import shared_cache, written_whole

# Raise this when a change to the networks or the export makes cached graphs wrong.
_GRAPHS = "graphs-1"
_UNUSED_SECONDS = 14 * 24 * 3600


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> list[Array]:
        """The features of each folded text: [characters + 2, encoder width]."""


class Heads(Protocol):
    def run(self, stage: str, *inputs: Array) -> list[Array]:
        """Call the network's method named `stage`."""


@cache
def graphics_card() -> str | None:
    """The CUDA card in use, if any. Torch is asked only where there is a driver."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "" or not shutil.which("nvidia-smi"):
        return None
    from core.models.networks.serving import cuda_card

    return cuda_card()


def device() -> str:
    return "cuda" if graphics_card() else "cpu"


def load_encoder(spec: EncoderSpec, progress: Progress) -> Encoder:
    if device() == "cpu":
        return OnnxEncoder(spec, progress)
    from core.models.networks.encoder import load_exactly
    from core.models.networks.serving import TorchEncoder

    return TorchEncoder(load_exactly(spec, progress), device())


def load_heads(model: ModelFolder, member: int, progress: Progress) -> Heads:
    if device() == "cpu":
        return OnnxHeads(model, member, progress)
    from core.models.networks.serving import TorchHeads
    from core.models.networks.weights import load_network

    return TorchHeads(load_network(model, member), device())


def _compiled(name: str, export: Callable[[Path], None]) -> Path:
    folder = shared_cache() / _GRAPHS / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                with written_whole(folder) as draft:
                    draft.mkdir()
                    export(draft)
        _drop_unused(folder.parent)
    os.utime(folder)
    return folder


def _drop_unused(graphs: Path) -> None:
    for folder in graphs.iterdir():
        with suppress(OSError):  # another process may be doing the same
            if time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(folder) if folder.is_dir() else folder.unlink()


def _session(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Cores are filled by running batches side by side, which scales better than splitting one.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class OnnxEncoder:
    def __init__(self, spec: EncoderSpec, progress: Progress) -> None:
        def export(folder: Path) -> None:
            progress(Message("Preparing the encoder (first run only)"), 0, 0)
            from core.models.networks.export import export_encoder

            export_encoder(spec, folder, progress)

        folder = _compiled(f"encoder-{spec.digest[:20]}", export)
        self._vocabulary = json.loads((folder / "vocabulary.json").read_bytes())
        self._session = _session(folder / "encoder.onnx")

    def encode(self, texts: Sequence[str]) -> list[Array]:
        # One text a call: dynamic int8 picks one scale per tensor, so in a batch a passage's
        # result would depend on its neighbours.
        rows = (token_ids(text, self._vocabulary) for text in texts)
        return [self._session.run(None, {"ids": ids[None]})[0][0] for ids in rows]


class OnnxHeads:
    def __init__(self, model: ModelFolder, member: int, progress: Progress) -> None:
        def export(folder: Path) -> None:
            progress(Message("Preparing the model"), 0, 0)
            from core.models.networks.export import export_heads

            export_heads(model, member, folder)

        folder = _compiled(f"heads-{model.digest[:20]}-{member}", export)
        self._sessions = {graph.stem: _session(graph) for graph in folder.glob("*.onnx")}

    def run(self, stage: str, *inputs: Array) -> list[Array]:
        session = self._sessions[stage]
        feeds = {slot.name: inputs[int(slot.name[2:])] for slot in session.get_inputs()}
        return list(session.run(None, feeds))
