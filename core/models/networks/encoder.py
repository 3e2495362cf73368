"""Load and save a Hugging Face encoder, cut to its lower layers."""

import hashlib
import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from core.messages import FinSieveError
from core.models.download import encoder_files
from core.models.manifest import EncoderSpec
from core.models.tokens import padded, token_ids
from core.progress import Progress, silent

_LAYER = re.compile(r"\.layer\.(\d+)\.")


class LowerLayers(nn.Module):
    def __init__(self, model: Any, tokenizer: Any, spec: EncoderSpec) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer
        self.vocabulary: dict[str, int] = tokenizer.get_vocab()
        self.spec = spec  # as it was loaded

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        states = self.model(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        return torch.cat([states[n] for n in (*self.spec.taps, -1)], -1)  # [texts, tokens, width]

    def ids_and_mask(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        rows = [token_ids(text, self.vocabulary) for text in texts]
        ids, mask = padded(rows), padded([np.ones_like(row) for row in rows])
        device = self.model.device
        return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)

    def read(self, texts: Sequence[str]) -> Tensor:
        return self.forward(*self.ids_and_mask(texts))


def _read(name: str, folder: Path, layers: int | None) -> tuple[Any, Any]:
    """The model and the tokenizer."""
    transformers.logging.set_verbosity_error()  # the layers left out are reported as a fault
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        model = transformers.AutoModel.from_pretrained(
            folder,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            add_pooling_layer=False,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, TypeError, ValueError) as error:
        raise FinSieveError(
            "{name} is not a BERT-style encoder with safetensors weights: {reason}",
            name=name,
            reason=str(error).splitlines()[0],
        ) from error
    if not {"[CLS]", "[SEP]", "[UNK]", "[MASK]"} <= tokenizer.get_vocab().keys():
        raise FinSieveError("{name} does not have a BERT-style vocabulary.", name=name)
    return model, tokenizer


def _digest(model: Any, tokenizer: Any, layers: int, taps: Sequence[int]) -> str:
    """Of the vocabulary, the weights in and below so many layers, and the taps."""
    weights = (
        parameter.detach().numpy()
        for name, parameter in model.named_parameters()
        if not (layer := _LAYER.search(name)) or int(layer[1]) < layers
    )
    digest = hashlib.sha256(json.dumps(sorted(tokenizer.get_vocab().items())).encode())
    # Sorted by content, so that the hash outlives a renaming of parameters in transformers.
    digest.update(b"".join(sorted(hashlib.sha256(array).digest() for array in weights)))
    digest.update(bytes(taps))
    return digest.hexdigest()


def load_pretrained(
    name: str,
    *,
    layers: int | None,
    progress: Progress,
    revision: str | None = None,
    taps: Sequence[int] = (),
) -> LowerLayers:
    folder = encoder_files(name, revision, progress)
    model, tokenizer = _read(name, folder, layers)
    layers = model.config.num_hidden_layers
    taps = [tap for tap in taps if tap < layers]

    is_folder = Path(name).is_dir()
    spec = EncoderSpec(
        name=str(folder) if is_folder else name,
        revision=None if is_folder else folder.name,
        layers=layers,
        width=model.config.hidden_size * (len(taps) + 1),
        digest=_digest(model, tokenizer, layers, taps),
        taps=tuple(taps),
        lower_digest=_digest(model, tokenizer, taps[0], ()) if taps else None,
    )
    return LowerLayers(model, tokenizer, spec).eval()


def load_exactly(spec: EncoderSpec, progress: Progress) -> LowerLayers:
    found = load_pretrained(
        spec.name, revision=spec.revision, layers=spec.layers, taps=spec.taps, progress=progress
    )
    if found.spec.digest != spec.digest:
        raise FinSieveError(
            "The encoder {name} has changed since the model was trained."
            " Put the original back, or train with --from-scratch.",
            name=spec.name,
        )
    return found


def save_tuned(encoder: LowerLayers, parent: Path) -> EncoderSpec:
    """Store a fine-tuned encoder, in half precision, as a new one in a folder under `parent`."""
    draft = parent / "encoder-draft"
    encoder.model.half().save_pretrained(draft)
    encoder.tokenizer.save_pretrained(draft)
    spec = load_pretrained(str(draft), layers=None, taps=encoder.spec.taps, progress=silent).spec
    folder = parent / spec.folder_name
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    return replace(spec, name=str(folder), tuned=True)
