"""Deepen a model's frozen encoder, and train low-rank adapters on the added layers with its heads.

The lower layers stay frozen behind the feature cache, so eight layers train at the price of four.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.training import SCRATCH
from core.folding import text_hash
from core.labels import Example, Task
from core.models.batch import token_counts
from core.models.manifest import EncoderSpec, ModelFolder
from core.models.networks.adapters import save_adapters
from core.models.networks.encoder import load_pretrained, named_by_digest
from core.models.networks.layers import MASKED, ChannelDropout, positions_of
from core.models.networks.weights import inherit, new_network, save_network
from core.models.tokens import padded
from core.progress import silent
from trainer.features import FeatureCache
from trainer.learners import HeadLearner
from trainer.lessons import lessons_from
from trainer.loop import fit
from trainer.recipes import Recipe
from trainer.runs import trained_texts

_RANK = 32


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen.bfloat16() if torch.cpu._is_avx512_bf16_supported() else frozen
        self.down = nn.Linear(frozen.in_features, _RANK, bias=False).weight
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, tokens: Tensor) -> Tensor:
        change = functional.linear(functional.linear(tokens, self.down), self.up)
        adapted: Tensor = self.frozen(tokens) + change
        return adapted


class UpperLayers(nn.Module):
    """Reads as the deeper encoder will: the lower one's output, then its own."""

    def __init__(self, lower: EncoderSpec, layers: int) -> None:
        super().__init__()
        whole = load_pretrained(
            lower.name, revision=lower.revision, layers=layers, taps=[lower.layers], progress=silent
        )
        whole.model.requires_grad_(False).set_attn_implementation("eager")  # faster backward
        self.spec = whole.spec
        self.lower = FeatureCache(SCRATCH / "features", lower, silent)
        self.layers = nn.ModuleDict(
            {str(n): whole.model.encoder.layer[n] for n in range(lower.layers, layers)}
        )
        for name, module in list(self.layers.named_modules()):
            if isinstance(module, nn.Linear):
                self.layers.set_submodule(name, _Adapted(module))
            elif isinstance(module, nn.Dropout):  # drawing a number for each value is slow
                on_attention = name.endswith("self.dropout")
                self.layers.set_submodule(name, ChannelDropout(0 if on_attention else module.p))

    def read(self, texts: Sequence[str]) -> Tensor:
        device = next(self.parameters()).device
        tokens = lower = torch.from_numpy(padded(self.lower.halved(texts))).to(device).float()
        padding = positions_of(lower) >= torch.from_numpy(token_counts(texts)).to(device)[:, None]
        mask = (padding * MASKED).bfloat16()[:, None, None]
        for layer in self.layers.values():
            tokens = layer(tokens, mask)
        return torch.cat([lower, tokens], -1)

    def factors(self) -> dict[str, Tensor]:
        named = self.layers.named_parameters("encoder.layer")
        return {name: factor for name, factor in named if factor.requires_grad}


def adapt(
    parent: ModelFolder, examples: Sequence[Example], recipe: Recipe, work: Path
) -> ModelFolder:
    """`parent` is one member on a frozen encoder of fewer layers than `recipe` has."""
    model = ModelFolder(work / "model")
    if model.description.exists():
        return model
    model.path.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    manifest, (member,) = parent.manifest, parent.manifest.members
    upper, lessons = (
        UpperLayers(member.encoder, recipe.layers or 12),
        lessons_from(Task.EVENTS, examples),
    )
    upper.lower.fill(window.folded for window, _ in lessons)
    network = new_network(manifest, replace(member, encoder=upper.spec), recipe.dropout)
    inherit(network, parent.heads(0))
    fit(
        HeadLearner(network, upper, manifest, member.design, recipe.trigger_weight),
        lessons,
        recipe,
        checkpoint=work / "adapters.checkpoint",
        after_step=lambda done, steps: print(f"{done} of {steps}", end="\r", file=sys.stderr),
        after_epoch=lambda epoch, loss: print(f"epoch {epoch}: loss {loss:.3f}", file=sys.stderr),
    )
    save_network(network, model.heads(0))
    save_adapters(upper.factors(), upper.spec, model.path / "encoder-draft")
    encoder = named_by_digest(model.path / "encoder-draft", like=upper.spec)
    texts = trained_texts(parent) | {text_hash(example.text) for example in examples}
    np.save(model.trained_texts, np.array(sorted(texts), dtype=np.int64))
    return model.describe(replace(manifest, members=(replace(member, encoder=encoder),)))
