"""Continued masked-language pre-training of an encoder on the workspace's own text."""

from collections.abc import Sequence

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from core.models.download import encoder_files
from core.models.networks.encoder import LowerLayers
from core.progress import silent
from trainer.lessons import Lesson

_CHOSEN = 0.15  # of tokens; as in BERT, 80% of those are masked, 10% swapped and 10% left


class MaskedLanguageLearner(nn.Module):
    def __init__(self, encoder: LowerLayers) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = transformers.BertForMaskedLM.from_pretrained(
            encoder_files(encoder.spec.name, encoder.spec.revision, silent),
            num_hidden_layers=0,
            dtype=torch.float32,
            use_safetensors=True,
        ).cls

    def forward(self, lessons: Sequence[Lesson]) -> Tensor:
        ids, mask = self.encoder.ids_and_mask([window.folded for window, _ in lessons])
        vocabulary, draw = self.encoder.vocabulary, torch.rand(ids.shape, device=ids.device)
        draw[(mask == 0) | (ids == vocabulary["[CLS]"]) | (ids == vocabulary["[SEP]"])] = 1
        shown = torch.where(draw < 0.9 * _CHOSEN, torch.randint_like(ids, len(vocabulary)), ids)
        shown = shown.masked_fill(draw < 0.8 * _CHOSEN, vocabulary["[MASK]"])
        chosen = draw < _CHOSEN
        top = self.encoder.model(shown, attention_mask=mask).last_hidden_state
        guesses = self.head(top[chosen]).float()
        loss = functional.cross_entropy(guesses, ids[chosen], reduction="sum")
        return loss / chosen.sum().clamp(min=1)
