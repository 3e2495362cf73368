"""Load a Hugging Face encoder, cut to its lower layers."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import transformers
from torch import Tensor, nn

from core.messages import FinSieveError
from core.models.download import encoder_files
from core.models.manifest import EncoderSpec
from core.progress import Progress


class LowerLayers(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        # ids: [windows, tokens]; result: [windows, tokens, encoder width]
        features: Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        return features


@dataclass(frozen=True)
class Pretrained:
    spec: EncoderSpec
    network: LowerLayers
    vocabulary: dict[str, int]


def load_pretrained(
    name: str, *, layers: int, progress: Progress, revision: str | None = None
) -> Pretrained:
    folder = encoder_files(name, revision, progress)
    transformers.logging.set_verbosity_error()  # the layers left out are reported as a fault
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(folder)
        config.num_hidden_layers = min(layers, config.num_hidden_layers)
        model = transformers.AutoModel.from_pretrained(
            folder, config=config, use_safetensors=True, add_pooling_layer=False
        )
        vocabulary = transformers.AutoTokenizer.from_pretrained(folder).get_vocab()
    except (OSError, TypeError, ValueError) as error:
        raise FinSieveError(
            "{name} is not a BERT-style encoder with safetensors weights: {reason}",
            name=name,
            reason=str(error).splitlines()[0],
        ) from error
    if not {"[CLS]", "[SEP]", "[UNK]"} <= vocabulary.keys():
        raise FinSieveError("{name} does not have a BERT-style vocabulary.", name=name)

    digest = hashlib.sha256(json.dumps(sorted(vocabulary.items())).encode())
    # Sorted by content, so that the hash outlives a renaming of parameters in transformers.
    weights = (parameter.detach().float().numpy() for parameter in model.parameters())
    digest.update(b"".join(sorted(hashlib.sha256(array).digest() for array in weights)))
    is_folder = Path(name).is_dir()
    spec = EncoderSpec(
        name=str(folder) if is_folder else name,
        revision=None if is_folder else folder.name,
        layers=config.num_hidden_layers,
        width=config.hidden_size,
        digest=digest.hexdigest(),
    )
    return Pretrained(spec, LowerLayers(model.float()).eval(), vocabulary)


def load_exactly(spec: EncoderSpec, progress: Progress) -> Pretrained:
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
