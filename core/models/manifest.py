"""A model folder. `model.json` describes it, and each member's heads are a safetensors file."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from core.labels import Numeral, Task
from core.messages import FinSieveError

FORMAT = 2
STARTERS = Path(__file__).parent.parent / "starters"


@dataclass(frozen=True)
class EncoderSpec:
    """An immutable encoder: a hub name or a folder, cut to its lower layers."""

    name: str
    revision: str | None
    layers: int
    width: int  # of its output
    digest: str  # of the weights that are used, the vocabulary and the taps
    tuned: bool = False  # made by fine-tuning, and kept inside the model's folder
    taps: tuple[int, ...] = ()  # lower layers whose output is put before the top one's
    lower_digest: str | None = None  # of the encoder that ends at the first tap

    def __post_init__(self) -> None:
        object.__setattr__(self, "taps", tuple(self.taps))  # JSON gives a list

    @property
    def folder_name(self) -> str:
        return f"encoder-{self.digest[:12]}"


@dataclass(frozen=True, kw_only=True)
class Design:
    """The shape of one network. docs/training.md explains each setting."""

    width: int = 256
    syntax: str = "jieba"
    part: Literal["whole", "types", "spans"] = "whole"
    type_prefix: bool = False
    conditioning: Literal["cln", "concat"] = "cln"
    context: Literal["fcd1", "fcd2"] = "fcd2"
    input_per_numeral: bool = False


@dataclass(frozen=True)
class Member:
    """One voter: heads on an encoder."""

    encoder: EncoderSpec
    design: Design
    keeps: tuple[str, ...] = ()  # if any, it votes on these types only, and such members alone do


@dataclass(frozen=True, kw_only=True)
class Manifest:
    task: Task
    members: tuple[Member, ...] = ()
    types: dict[str, list[str]] = field(default_factory=dict)  # each event type's roles
    roles: list[str] = field(default_factory=list)  # in the order of the pointers' rows
    names: dict[str, str] = field(default_factory=dict)  # each type's name, as it was trained
    trigger_threshold: float = 0.5
    further_trigger_threshold: float = 0.8  # for a type's second and later triggers
    argument_threshold: float = 0.35
    rules: bool = True  # whether the knowledge rules override a numeral's category
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and intercept on the log-odds

    @property
    def kinds(self) -> frozenset[str]:
        """The kinds of label that the model can suggest."""
        return frozenset(self.types if self.task is Task.EVENTS else [Numeral.kind])


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    def heads(self, member: int) -> Path:
        return self.path / f"heads-{member}.safetensors"

    @property
    def trained_texts(self) -> Path:
        """The `text_hash` of every text that this model or an ancestor trained on."""
        return self.path / "trained-texts.npy"

    @property
    def description(self) -> Path:
        return self.path / "model.json"

    @cached_property
    def manifest(self) -> Manifest:
        try:
            return self._parse(json.loads(self.description.read_bytes()))
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise FinSieveError(
                "{path} does not hold a FinSieve model.", path=str(self.path)
            ) from error

    def _parse(self, stored: dict[str, Any]) -> Manifest:
        if stored.pop("format") > FORMAT:
            raise FinSieveError(
                "The model in {path} is from a newer FinSieve. Upgrade FinSieve to use it.",
                path=str(self.path),
            )
        members = []
        for member in stored["members"]:
            encoder = EncoderSpec(**member["encoder"])
            int(encoder.digest, 16)  # it becomes part of file names
            if encoder.tuned:
                encoder = replace(encoder, name=str(self.path / encoder.folder_name))
            members.append(
                Member(encoder, Design(**member["design"]), tuple(member.get("keeps", ())))
            )
        slope, intercept = stored["calibration"]
        return replace(
            Manifest(**stored),
            task=Task(stored["task"]),
            members=tuple(members),
            calibration=(slope, intercept),
        )

    @cached_property
    def digest(self) -> str:
        """Of the description and the heads."""
        files = [self.description, *map(self.heads, range(len(self.manifest.members)))]
        return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()

    def describe(self, manifest: Manifest) -> "ModelFolder":
        stored = {"format": FORMAT, **asdict(manifest)}
        for member, written in zip(manifest.members, stored["members"], strict=True):
            if member.encoder.tuned:
                written["encoder"]["name"] = member.encoder.folder_name
        text = json.dumps(stored, ensure_ascii=False, indent=1)
        self.description.write_bytes(f"{text}\n".encode())
        return ModelFolder(self.path)


def starter(task: Task) -> ModelFolder:
    return ModelFolder(STARTERS / task)
