"""Run the torch modules on arrays: in half precision on CUDA, in full precision on a CPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from core.models.manifest import EncoderSpec
from core.models.tokens import Array, Tokenizer, Window, padded
from core.progress import Progress


def cuda_works() -> bool:
    return torch.cuda.is_available()


class TorchHeads:
    def __init__(self, network: nn.Module, device: str) -> None:
        self._network = network.to(device).eval()
        self._device = device

    def run(self, stage: str, *inputs: Array) -> list[Array]:
        half = torch.autocast("cuda", torch.float16, enabled=self._device != "cpu")
        with torch.inference_mode(), half:
            tensors = [torch.from_numpy(array).to(self._device) for array in inputs]
            outputs = getattr(self._network, stage)(*tensors)
            return [output.float().cpu().numpy() for output in outputs]


class TorchEncoder:
    def __init__(self, spec: EncoderSpec, device: str, progress: Progress) -> None:
        from core.models.networks.encoder import load_exactly  # transformers is slow to import

        pretrained = load_exactly(spec, progress)
        self.tokenizer = Tokenizer(pretrained.vocabulary)
        self._network = TorchHeads(pretrained.network, device)

    def encode(self, windows: Sequence[Window]) -> list[Array]:
        ids = padded([window.ids for window in windows])
        mask = padded([np.ones_like(window.ids) for window in windows])
        rows = self._network.run("forward", ids, mask)
        return [row[: len(window)] for row, window in zip(rows, windows, strict=True)]
