"""A model folder: `model.json` describes it, `weights.safetensors` holds its heads."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from core.labels import Task
from core.messages import FinSieveError

FORMAT = 1
STARTERS = Path(__file__).parent.parent / "starters"


@dataclass(frozen=True)
class EncoderSpec:
    """An immutable encoder: a hub name or a folder, cut to its lower layers."""

    name: str
    revision: str | None
    layers: int
    width: int
    digest: str  # of the weights that are used, and the vocabulary


@dataclass(frozen=True, kw_only=True)
class Manifest:
    task: Task
    encoder: EncoderSpec
    width: int
    types: dict[str, list[str]] = field(default_factory=dict)  # each event type's roles
    roles: list[str] = field(default_factory=list)  # in the order of the pointers' rows
    context: str = "fcd2"  # the numeral classifier's feature set
    trigger_threshold: float = 0.4
    argument_threshold: float = 0.4
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and intercept on the log-odds


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    @property
    def weights(self) -> Path:
        return self.path / "weights.safetensors"

    @property
    def trained_texts(self) -> Path:
        """The `text_hash` of every labelled text that this model or an ancestor trained on."""
        return self.path / "trained-texts.npy"

    @property
    def _description(self) -> Path:
        return self.path / "model.json"

    @cached_property
    def manifest(self) -> Manifest:
        stored = json.loads(self._description.read_text(encoding="utf-8"))
        if stored.pop("format") > FORMAT:
            raise FinSieveError(
                "The model in {path} is from a newer FinSieve. Upgrade FinSieve to use it.",
                path=str(self.path),
            )
        stored["task"], stored["encoder"] = Task(stored["task"]), EncoderSpec(**stored["encoder"])
        return Manifest(**stored | {"calibration": tuple(stored["calibration"])})

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.weights.read_bytes()).hexdigest()

    def describe(self, manifest: Manifest) -> "ModelFolder":
        text = json.dumps({"format": FORMAT, **asdict(manifest)}, ensure_ascii=False, indent=1)
        self._description.write_text(text + "\n", encoding="utf-8")
        return ModelFolder(self.path)


def starter(task: Task) -> ModelFolder:
    return ModelFolder(STARTERS / task)
