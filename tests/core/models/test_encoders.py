"""Encoders that give the output of several layers."""

import json
import shutil
from dataclasses import replace

import numpy as np
import torch

from core.labels import Task
from core.models.manifest import ModelFolder
from core.models.networks.encoder import load_pretrained
from core.models.networks.weights import new_network, save_network
from core.models.predictor import Predictor, Query, load_model
from core.models.runtime import load_encoder
from core.progress import silent
from tests.support.sentences import event_examples, numeral_examples
from trainer.scoring import predict_examples

TEXT = "甲公司收购乙公司"


def encoder(tiny, **options):
    return load_pretrained(str(tiny / "encoder"), progress=silent, **options)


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


def test_a_model_on_the_lower_layers_is_served_from_the_deeper_pass(tiny, tmp_path):
    def on(task, **options):
        folder = ModelFolder(shutil.copytree(tiny / task, tmp_path / task))
        member = replace(folder.manifest.members[0], encoder=encoder(tiny, **options).spec)
        folder = folder.describe(replace(folder.manifest, members=(member,)))
        save_network(new_network(folder.manifest, member), folder.heads(0))
        return folder

    shallow = on(Task.NUMERALS, layers=1)
    both = Predictor.load([shallow, on(Task.EVENTS, layers=2, taps=[1])])
    numerals, events = (model.members[0].encoder for model in both.models.values())
    assert numerals.whole is events
    queries = [Query(one.text) for one in numeral_examples(5)]
    shared, alone = (
        [
            (one, one.confidence)
            for found in by.predict(queries)
            for one in found[Task.NUMERALS].labels
        ]
        for by in (both, Predictor.load([shallow]))
    )
    assert shared == alone != []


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
