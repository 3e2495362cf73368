"""Taps and adapters."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks import adapting
from core.messages import FinSieveError
from core.models.manifest import ModelFolder
from core.models.networks.adapters import save_adapters
from core.models.networks.encoder import load_exactly, load_pretrained, named_by_digest
from core.models.predictor import load_model
from core.models.runtime import load_encoder
from core.progress import silent
from tests.support.sentences import event_examples
from trainer.recipes import Recipe
from trainer.scoring import predict_examples, score_examples

TEXT = "甲公司收购乙公司"
QUERY = "encoder.layer.1.attention.self.query"


def encoder(tiny, **options):
    return load_pretrained(str(tiny / "encoder"), progress=silent, **options)


def with_adapters(base, folder, up):
    save_adapters({f"{QUERY}.up": up, f"{QUERY}.down": torch.ones(1, 32)}, base, folder / "draft")
    return named_by_digest(folder / "draft", like=base)


def test_a_tap_puts_a_lower_layer_before_the_top_one(tiny):
    lower, top, both = (
        encoder(tiny, layers=1),
        encoder(tiny, layers=2),
        encoder(tiny, layers=2, taps=[1]),
    )
    joined = torch.cat([lower.read([TEXT]), top.read([TEXT])], -1).detach()
    assert torch.equal(both.read([TEXT]), joined)
    assert np.allclose(load_encoder(both.spec, silent).encode([TEXT])[0], joined[0], atol=0.05)
    assert both.spec.width == 64
    assert both.spec.digest != top.spec.digest
    assert both.spec.lower_digest == lower.spec.digest
    assert encoder(tiny, layers=2, taps=[2, 4]).spec == top.spec


def test_adapters_are_merged_and_make_another_encoder(tiny, tmp_path):
    base = encoder(tiny, layers=2)
    spec = with_adapters(base.spec, tmp_path, torch.full((32, 1), 0.5))
    weights = (one.model.get_submodule(QUERY).weight for one in (load_exactly(spec, silent), base))
    assert torch.allclose(torch.sub(*weights), torch.tensor(0.5))
    other = with_adapters(base.spec, tmp_path, torch.ones(32, 1))
    assert len({base.spec.digest, spec.digest, other.digest}) == 3


def test_a_damaged_adapter_file_is_named(tiny, tmp_path):
    spec = with_adapters(encoder(tiny, layers=2).spec, tmp_path, torch.ones(32, 1))
    (tmp_path / spec.folder_name / "adapters.safetensors").write_bytes(b"cut")
    with pytest.raises(FinSieveError, match=r"adapters\.safetensors does not hold"):
        load_exactly(spec, silent)


def test_an_adapted_model_serves_what_was_trained_wherever_it_is_moved(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(adapting, "SCRATCH", tmp_path)
    parent = ModelFolder(shutil.copytree(tiny / "events", tmp_path / "parent"))
    member = replace(parent.manifest.members[0], encoder=encoder(tiny, layers=1).spec)
    parent = parent.describe(replace(parent.manifest, members=(member,)))
    recipe = Recipe(
        layers=2, epochs=4, fewest_steps=0, batch_tokens=300, encoder_learning_rate=0.01
    )
    model = adapting.adapt(parent, event_examples(150, seed=99), recipe, tmp_path / "work")
    moved = ModelFolder(model.path.rename(tmp_path / "moved"))
    adapted = load_exactly(moved.manifest.members[0].encoder, silent).read([TEXT])
    plain = encoder(tiny, layers=2, taps=[1]).read([TEXT])
    assert torch.equal(adapted[..., :32], plain[..., :32])
    assert not torch.allclose(adapted[..., 32:], plain[..., 32:], atol=0.1)
    assert min(score_examples(load_model(moved), event_examples(30)).values()) > 95


def test_a_model_of_format_1_answers_as_before(tiny, tmp_path):
    old = ModelFolder(shutil.copytree(tiny / "events", tmp_path / "old"))
    stored = json.loads(old.description.read_bytes()) | {"format": 1}
    for added in ("taps", "lower_digest"):
        del stored["members"][0]["encoder"][added]
    old.description.write_text(json.dumps(stored))
    answers = [
        predict_examples(load_model(one), event_examples(10))
        for one in (old, ModelFolder(tiny / "events"))
    ]
    assert answers[0] == answers[1]
    assert all(answers[0])


def test_the_hubs_encoder_keeps_the_hash_that_format_1_models_name():
    spec = load_pretrained(
        "google-bert/bert-base-chinese",
        revision="8f23c25b06e129b6c986331a13d8d025a92cf0ea",
        layers=4,
        progress=silent,
    ).spec
    assert spec.digest == "34faf39275ec304d7037af30afd9dc207866acd028581d74e459d0f5fa53c879"
