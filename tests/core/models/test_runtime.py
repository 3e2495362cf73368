import shutil
from dataclasses import replace

import numpy as np
import pytest

from core.labels import Task
from core.messages import FinSieveError
from core.models.batch import LoadedMember
from core.models.grouping import Found, group_arguments
from core.models.manifest import Design, ModelFolder
from core.models.networks.encoder import load_exactly
from core.models.networks.serving import TorchEncoder, TorchHeads
from core.models.networks.weights import load_network
from core.models.numeral_decoding import numeral_inputs
from core.models.predictor import LoadedModel, load_model
from core.progress import silent
from tests.support.running import finsieve
from tests.support.sentences import event_examples, numeral_examples
from trainer.scoring import predict_examples, score_examples

EXAMPLES = {Task.EVENTS: event_examples(30), Task.NUMERALS: numeral_examples(30)}


@pytest.mark.parametrize("task", Task)
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_torch_and_the_serving_path_agree(tiny, task, device):
    folder = ModelFolder(tiny / task)
    (member,) = folder.manifest.members
    encoder = TorchEncoder(load_exactly(member.encoder, silent), device)
    heads = TorchHeads(load_network(folder, 0), device)
    in_torch = LoadedModel(folder.manifest, [LoadedMember(member.design, encoder, heads)])
    served = load_model(folder)
    assert predict_examples(served, EXAMPLES[task]) == predict_examples(in_torch, EXAMPLES[task])
    assert min(score_examples(served, EXAMPLES[task]).values()) > 95


def test_a_changed_encoder_is_refused(tiny):
    spec = ModelFolder(tiny / "events").manifest.members[0].encoder
    with pytest.raises(FinSieveError, match="has changed since the model was trained"):
        load_exactly(replace(spec, digest="00"), silent)


def test_a_model_from_a_newer_release_is_refused(tiny, tmp_path):
    model = ModelFolder(shutil.copytree(tiny / "events", tmp_path / "model"))
    model.description.write_bytes(
        model.description.read_bytes().replace(b'"format": 2', b'"format": 99')
    )
    with pytest.raises(FinSieveError, match="newer FinSieve"):
        load_model(model)


def test_a_first_run_offline_says_what_to_do(tmp_path, monkeypatch):
    for name in ("HF_HOME", "HF_HUB_CACHE", "FINSIEVE_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "a.txt").write_text("甲公司收购乙公司。", encoding="utf-8")
    refusal = finsieve("extract", tmp_path / "a.txt", status=1).stderr.splitlines()[-1]
    assert "Could not download the encoder google-bert/bert-base-chinese" in refusal
    assert "To work offline" in refusal


@pytest.mark.parametrize(
    ("context", "expected"),
    [("fcd1", "预估净利\n净利59.6亿元"), ("fcd2", "预估净利\n净利59.6亿元\n亿元")],
)
def test_the_papers_input_for_one_numeral(context, expected):
    design = Design(context=context, input_per_numeral=True)
    (text,), places = numeral_inputs(design, ["创新高。预估净利59.6亿元整"], [[(5, 9, 12)]])
    assert text == expected
    assert text[places[0, 0, 1] - 1 : places[0, 0, 2]] == "59.6"


def test_unlinked_fillers_split_an_event_and_share_the_rest():
    first, second, date = Found(0, 1, 1, 0.9), Found(0, 3, 3, 0.9), Found(1, 5, 5, 0.9)
    links = np.full((7, 7), 0.9)
    assert group_arguments([first, second, date], "", links) == ([[first, second, date]], 0.9)
    links[1, 3] = links[3, 1] = 0.2
    assert group_arguments([first, second, date], "", links) == (
        [[first, date], [second, date]],
        0.8,
    )
