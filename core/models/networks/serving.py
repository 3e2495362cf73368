"""Run the torch modules on arrays: in half precision on CUDA, in full precision on a CPU."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch
from torch import nn

from core.models.tokens import Array

if TYPE_CHECKING:
    from core.models.networks.encoder import LowerLayers


def cuda_card() -> str | None:
    return torch.cuda.get_device_name() if torch.cuda.is_available() else None


def _inferring(device: str) -> torch.autocast:
    return torch.autocast("cuda", torch.float16, enabled=device != "cpu")


class TorchHeads:
    def __init__(self, network: nn.Module, device: str) -> None:
        self._network = network.to(device).eval()
        self._device = device

    def run(self, stage: str, *inputs: Array) -> list[Array]:
        with torch.no_grad(), _inferring(self._device):
            tensors = [torch.from_numpy(array).to(self._device) for array in inputs]
            outputs = getattr(self._network, stage)(*tensors)
            return [output.float().cpu().numpy() for output in outputs]


class TorchEncoder:
    def __init__(self, network: "LowerLayers", device: str) -> None:
        self._network = network.to(device).eval()
        self._device = device

    def encode(self, texts: Sequence[str]) -> list[Array]:
        with torch.no_grad(), _inferring(self._device):
            rows = self._network.read(texts).float().cpu().numpy()
        return [row[: len(text) + 2] for row, text in zip(rows, texts, strict=True)]
