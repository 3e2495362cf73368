"""Low-rank adapters (Hu et al., 2021): a tuned encoder in a few megabytes, beside the hub's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from core.messages import FinSieveError
from core.models.manifest import EncoderSpec

_FILE = "adapters.safetensors"


@dataclass(frozen=True)
class Adapters:
    """A file of `NAME.down` [rank, inputs] and `NAME.up` [outputs, rank] for linear layers."""

    path: Path
    base: str  # the encoder that they change
    revision: str | None

    @staticmethod
    def found_in(folder: Path) -> "Adapters | None":
        if not (path := folder / _FILE).exists():
            return None
        try:
            with safe_open(path, "pt") as stored:
                return Adapters(path, *json.loads(stored.metadata()["base"]))
        except (SafetensorError, LookupError, TypeError, ValueError) as error:
            raise FinSieveError("{path} does not hold a FinSieve model.", path=str(path)) from error

    def merge_into(self, model: nn.Module) -> None:
        """Once merged, they cost nothing to run. Those of layers that were cut off are ignored."""
        factors = safetensors.torch.load_file(self.path)
        with torch.no_grad():
            for name, module in model.named_modules():
                if isinstance(module, nn.Linear) and f"{name}.up" in factors:
                    module.weight += factors[f"{name}.up"].float() @ factors[f"{name}.down"].float()


def save_adapters(factors: Mapping[str, Tensor], base: EncoderSpec, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    halved = {name: factor.detach().half().cpu() for name, factor in factors.items()}
    metadata = {"base": json.dumps([base.name, base.revision])}
    (folder / _FILE).write_bytes(safetensors.torch.save(halved, metadata))
