"""Build, save and load a member's network."""

from pathlib import Path

import safetensors.torch

from core.labels import Task
from core.models.manifest import Manifest, Member, ModelFolder
from core.models.networks.events import EventNetwork
from core.models.networks.numerals import NumeralNetwork
from core.storage import written_whole

Network = EventNetwork | NumeralNetwork


def new_network(manifest: Manifest, member: Member, dropout: float = 0.0) -> Network:
    if manifest.task is Task.NUMERALS:
        return NumeralNetwork(member, dropout)
    return EventNetwork(member, len(manifest.types), len(manifest.roles), dropout)


def inherit(network: Network, heads: Path) -> None:
    """Copy stored weights. Rows for types and roles added since keep their fresh values."""
    own = network.state_dict()
    for name, tensor in safetensors.torch.load_file(heads).items():
        own[name][: len(tensor)] = tensor


def load_network(model: ModelFolder, member: int) -> Network:
    network = new_network(model.manifest, model.manifest.members[member])
    inherit(network, model.heads(member))
    return network.eval()


def save_network(network: Network, heads: Path) -> None:
    halved = {name: tensor.half().cpu() for name, tensor in network.state_dict().items()}
    with written_whole(heads) as draft:
        draft.write_bytes(safetensors.torch.save(halved))
