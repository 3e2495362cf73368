"""Build, save and load a task's network."""

from pathlib import Path

import safetensors.torch

from core.labels import Task
from core.models.manifest import Manifest, ModelFolder
from core.models.networks.events import EventNetwork
from core.models.networks.numerals import NumeralNetwork

Network = EventNetwork | NumeralNetwork


def new_network(manifest: Manifest, dropout: float = 0.0) -> Network:
    build = EventNetwork if manifest.task is Task.EVENTS else NumeralNetwork
    return build(manifest, dropout)


def inherit(network: Network, parent: ModelFolder) -> None:
    """Copy the parent's weights. Rows for types and roles added since keep their fresh values."""
    own = network.state_dict()
    for name, tensor in safetensors.torch.load_file(parent.weights).items():
        own[name][: len(tensor)] = tensor


def load_network(model: ModelFolder) -> Network:
    network = new_network(model.manifest)
    inherit(network, model)
    return network.eval()


def save_network(network: Network, manifest: Manifest, path: Path) -> ModelFolder:
    path.mkdir(parents=True, exist_ok=True)
    model = ModelFolder(path).describe(manifest)
    halved = {name: tensor.half().cpu() for name, tensor in network.state_dict().items()}
    model.weights.write_bytes(safetensors.torch.save(halved))
    return model
