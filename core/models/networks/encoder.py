"""Load and save a Hugging Face encoder, cut to its lower layers."""

import hashlib
import json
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


class LowerLayers(nn.Module):
    def __init__(self, model: Any, tokenizer: Any, spec: EncoderSpec) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer
        self.vocabulary: dict[str, int] = tokenizer.get_vocab()
        self.spec = spec  # as it was loaded

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        features: Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return features  # [texts, tokens, encoder width]

    def ids_and_mask(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        rows = [token_ids(text, self.vocabulary) for text in texts]
        ids, mask = padded(rows), padded([np.ones_like(row) for row in rows])
        device = self.model.device
        return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)

    def read(self, texts: Sequence[str]) -> Tensor:
        return self.forward(*self.ids_and_mask(texts))


def load_pretrained(
    name: str, *, layers: int | None, progress: Progress, revision: str | None = None
) -> LowerLayers:
    folder = encoder_files(name, revision, progress)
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
    vocabulary = tokenizer.get_vocab()
    if not {"[CLS]", "[SEP]", "[UNK]", "[MASK]"} <= vocabulary.keys():
        raise FinSieveError("{name} does not have a BERT-style vocabulary.", name=name)

    digest = hashlib.sha256(json.dumps(sorted(vocabulary.items())).encode())
    # Sorted by content, so that the hash outlives a renaming of parameters in transformers.
    weights = (parameter.detach().numpy() for parameter in model.parameters())
    digest.update(b"".join(sorted(hashlib.sha256(array).digest() for array in weights)))
    is_folder = Path(name).is_dir()
    spec = EncoderSpec(
        name=str(folder) if is_folder else name,
        revision=None if is_folder else folder.name,
        layers=config.num_hidden_layers,
        width=config.hidden_size,
        digest=digest.hexdigest(),
    )
    return LowerLayers(model, tokenizer, spec).eval()


def load_exactly(spec: EncoderSpec, progress: Progress) -> LowerLayers:
    found = load_pretrained(
        spec.name, revision=spec.revision, layers=spec.layers, progress=progress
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
    spec = load_pretrained(str(draft), layers=None, progress=silent).spec
    folder = parent / spec.folder_name
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
    return replace(spec, name=str(folder), tuned=True)
