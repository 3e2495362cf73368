"""Export the torch modules as ONNX graphs."""

import json
import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from core.models.manifest import EncoderSpec, ModelFolder
from core.models.networks.weights import load_network
from core.progress import Progress


class _Stage(nn.Module):
    def __init__(self, network: nn.Module, stage: str) -> None:
        super().__init__()
        self.network = network
        self.stage = stage

    def forward(self, *inputs: Tensor) -> Any:
        return getattr(self.network, self.stage)(*inputs)


def _trace(module: nn.Module, inputs: Sequence[Tensor], names: list[str], path: Path) -> None:
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(min(tensor.dim(), 2))}
        for name, tensor in zip(names, inputs, strict=True)
    }
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter keeps an LSTM's length dynamic, and takes a second, not a minute.
        torch.onnx.export(
            module.eval(), tuple(inputs), path, input_names=names, dynamic_axes=axes, dynamo=False
        )


def export_encoder(spec: EncoderSpec, folder: Path, progress: Progress) -> None:
    from core.models.networks.encoder import load_exactly  # transformers takes seconds to import

    encoder = load_exactly(spec, progress)
    (folder / "vocabulary.json").write_text(json.dumps(encoder.vocabulary))
    exact = folder / "float32.onnx"
    _trace(encoder, [torch.ones(1, 8, dtype=torch.long)], ["ids"], exact)
    logging.disable(logging.WARNING)  # the quantiser prints advice on the root logger
    try:
        # Seven-bit weights: with eight, the sums overflow on processors without VNNI.
        quantize_dynamic(
            exact,
            folder / "encoder.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
        )
    finally:
        logging.disable(logging.NOTSET)
    exact.unlink()


def export_heads(model: ModelFolder, member: int, folder: Path) -> None:
    network = load_network(model, member)
    for stage, inputs in network.stage_examples().items():
        names = [f"in{index}" for index in range(len(inputs))]
        _trace(_Stage(network, stage), inputs, names, folder / f"{stage}.onnx")
