"""A learner and its optimiser at the end of an epoch, in one safetensors file."""

from pathlib import Path

import safetensors.torch
import torch
from torch import nn
from torch.optim import Optimizer

from core.storage import written_whole


def save_checkpoint(path: Path, learner: nn.Module, optimizer: Optimizer, epochs: int) -> None:
    tensors = {"epochs": torch.tensor(epochs)}
    tensors |= {f"weights/{name}": tensor for name, tensor in learner.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    with written_whole(path) as draft:
        # Copies, because safetensors refuses tensors that share memory.
        copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
        draft.write_bytes(safetensors.torch.save(copies))


def resume(path: Path, learner: nn.Module, optimizer: Optimizer) -> int:
    """Load the checkpoint if there is one. Returns how many epochs are done."""
    if not path.exists():
        return 0
    tensors = safetensors.torch.load(path.read_bytes())
    learner.load_state_dict({name: tensors[f"weights/{name}"] for name in learner.state_dict()})
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        if key.startswith("optimizer/"):
            _, index, name = key.split("/")
            state.setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return int(tensors["epochs"])
