"""A tiny random encoder, and models trained on it, which keep the tests quick."""

import string
from dataclasses import replace

from core.labels import Task
from core.progress import silent
from core.schema import starter_schema
from tests.support.sentences import ROLES, event_examples, numeral_examples, quiet_examples


def build_encoder(folder):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    examples = [*event_examples(200, verbs=tuple(ROLES)), *quiet_examples(), *numeral_examples(9)]
    characters = {*"".join(one.text for one in examples), *",.%质押投资减持回购", *string.digits}
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = [*specials, *sorted(characters), *(f"##{digit}" for digit in string.digits)]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained(folder)


def build_models(folder):
    """Fills `folder` with encoder/, events/ (收购 and 中标) and numerals/."""
    from core.models.networks.encoder import load_pretrained
    from trainer.recipes import recipe_named
    from trainer.runs import Run
    from trainer.training import Training

    build_encoder(folder / "encoder")
    encoder = load_pretrained(str(folder / "encoder"), layers=2, progress=silent).spec
    examples = {
        Task.EVENTS: [*event_examples(150, seed=99), *quiet_examples()],
        Task.NUMERALS: numeral_examples(80, seed=99),
    }
    for task in Task:
        recipe = replace(
            recipe_named("quick", task, warm=False), width=32, batch_tokens=300, learning_rate=8e-3
        )
        run = Run(
            task=task,
            recipe=recipe,
            schema=starter_schema(),
            encoders=[encoder],
            examples=examples[task],
        )
        Training(run, folder / f"{task}-work", folder / "features").train().path.rename(
            folder / task
        )
