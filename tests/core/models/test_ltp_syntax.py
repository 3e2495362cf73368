import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.messages import FinSieveError
from core.models.ltp_syntax import LTP_SIZES, LtpAnalyser
from tests.support.ltp_model import build_ltp, build_neural_ltp

DEAL = "青岚科技收购白鹭精密,金额128亿元。"
KINDS = ["perceptron", "neural"]


@pytest.fixture(scope="module")
def models(tmp_path_factory, tiny):
    folder = tmp_path_factory.mktemp("ltp")
    build_ltp(folder / "perceptron")
    build_neural_ltp(folder / "neural", tiny / "encoder")
    return folder


@pytest.fixture(scope="module")
def analysers(models):
    return {kind: LtpAnalyser(models / kind) for kind in KINDS}


@pytest.fixture
def copies(models, tmp_path):
    return shutil.copytree(models, tmp_path / "模型@2")


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def edit_weights(folder, change):
    import torch

    weights = torch.load(folder / "pytorch_model.bin")
    change(weights)
    torch.save(weights, folder / "pytorch_model.bin")


def test_sizes_stay_as_stored_models_expect():
    assert LTP_SIZES == (5, 31, 6, 17)


def test_words_parts_of_speech_and_companies(analysers):
    places, parts, names, relations = analysers["perceptron"].features(DEAL).T.tolist()
    assert places == [2, 4, 2, 4, 2, 4, 2, 4, 2, 4, 1, 2, 4, 2, 3, 4, 2, 4, 1]
    assert parts == [20, 20, 13, 13, 26, 26, 20, 20, 13, 13, 27, 13, 13, 12, 12, 12, 23, 23, 27]
    assert names == [4, 4, 4, 4, 2, 2, 4, 4, 4, 4, 2, 2, 2, 2, 2, 2, 2, 2, 2]
    assert relations == [0] * 19


def test_people_and_places(analysers):
    names = analysers["perceptron"].features("董事长林砚秋在杭州召开会议。")[:, 2]
    assert names.tolist() == [2, 2, 2, 3, 3, 3, 2, 5, 5, 2, 2, 2, 2, 2]


@pytest.mark.parametrize(
    ("latin", "places"),
    [
        ("smart cloud", [2, 3, 3, 3, 4, 0, 2, 3, 3, 3, 4]),
        ("sm art cloud", [2, 4, 0, 2, 3, 4, 0, 2, 3, 3, 3, 4]),
    ],
)
def test_a_space_ends_a_word(analysers, latin, places):
    rows = analysers["perceptron"].features(f"云杉科技发布{latin}。")
    assert rows[6:, 0].tolist() == [*places, 1]
    assert rows[6:, 1].tolist() == [*(0 if one == " " else 28 for one in latin), 27]


@pytest.mark.parametrize("kind", KINDS)
def test_lines_are_analysed_apart(analysers, kind):
    features, gap = analysers[kind].features, [[0, 0, 0, 0]]
    expected = gap + features(DEAL).tolist() + gap * 2 + features("收购").tolist()
    assert features(f"\n{DEAL}\n\n收购").tolist() == expected


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=20)
@given(text=st.text("青岚收购,。12ab \n𠀀😀é한\ufffd", max_size=30))
@example(text="")
@example(text=" \n\ufffd\n\ufffd青")
@example(text="青," * 192)
def test_rows_align_with_characters(analysers, kind, text):
    rows = analysers[kind].features(text)
    assert (rows.shape, rows.dtype) == ((len(text), 4), np.int64)
    assert ((rows >= 0) & (rows < LTP_SIZES)).all()
    for character, row in zip(text, rows, strict=True):
        # The neural tokenizer does not see the replacement character.
        if character != "\ufffd":
            assert row[:3].all() if character.strip() else not row.any()


@pytest.mark.parametrize("kind", KINDS)
def test_threads_share_an_analyser(analysers, kind):
    texts, features = [DEAL[start:] for start in range(16)], analysers[kind].features
    with ThreadPoolExecutor(4) as pool:
        together = [rows.tolist() for rows in pool.map(features, texts)]
    assert together == [features(text).tolist() for text in texts]


def test_neural_tags_come_from_the_stored_weights(copies):
    def favour_first_labels(weights):
        for name, tensor in weights.items():
            if ".classifier." in name and name.endswith("bias"):
                tensor[0] = 100
        weights["task_heads.dep.rel_atten.weight"][1, -1, -1] = 1000

    edit_weights(copies / "neural", favour_first_labels)
    rows = LtpAnalyser(copies / "neural").features("收购128 ab").tolist()
    alone, first, last = ([place, 13, 2, 3] for place in (1, 2, 4))
    assert rows == [alone] * 5 + [[0, 0, 0, 0], first, last]


def test_unknown_tags_share_an_id(copies):
    edit_config(copies / "neural", lambda config: config["vocabs"].update(pos=["NN", "VV"]))
    assert LtpAnalyser(copies / "neural").features("收购")[:, 1].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("kind", "change", "given_columns"),
    [
        ("perceptron", lambda config: config["tasks"].pop("ner"), [1, 1, 0, 0]),
        ("perceptron", lambda config: config["tasks"].pop("pos"), [1, 0, 0, 0]),
        ("neural", lambda config: config["model"]["heads"].pop("pos"), [1, 0, 1, 1]),
    ],
)
def test_tasks_that_a_model_lacks_are_zeros(analysers, copies, kind, change, given_columns):
    edit_config(copies / kind, change)
    expected = analysers[kind].features(DEAL) * given_columns
    assert LtpAnalyser(copies / kind).features(DEAL).tolist() == expected.tolist()


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-40])


@pytest.mark.parametrize(
    ("kind", "damage"),
    [
        ("perceptron", shutil.rmtree),
        ("perceptron", lambda folder: cut_short(folder / "config.json")),
        ("perceptron", lambda folder: cut_short(folder / "pos_model.bin")),
        ("perceptron", lambda folder: (folder / "ner_model.bin").unlink()),
        ("perceptron", lambda folder: edit_config(folder, lambda one: one["tasks"].pop("cws"))),
        ("neural", lambda folder: cut_short(folder / "pytorch_model.bin")),
        ("neural", lambda folder: (folder / "tokenizer.json").unlink()),
        ("neural", lambda folder: edit_weights(folder, lambda weights: weights.popitem())),
        # Anything but tensors would need a full, unsafe unpickling.
        ("neural", lambda folder: edit_weights(folder, lambda one: one.update(extra=Path()))),
    ],
)
def test_a_damaged_model_is_refused(copies, kind, damage):
    damage(copies / kind)
    with pytest.raises(FinSieveError, match=f"{kind} does not hold a whole LTP model"):
        LtpAnalyser(copies / kind)


def test_an_encoder_is_not_an_ltp_model(tiny):
    with pytest.raises(FinSieveError, match="encoder does not hold a whole LTP model"):
        LtpAnalyser(tiny / "encoder")


def test_a_config_cannot_call_other_code(copies, tmp_path):
    call = {"_ltp_target_": "os.mkdir", "path": str(tmp_path / "made")}
    edit_config(copies / "neural", lambda config: config["model"].update(backbone=call))
    with pytest.raises(FinSieveError, match=r"neural: config\.json asks for os\.mkdir"):
        LtpAnalyser(copies / "neural")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("kind", KINDS)
def test_without_ltp_the_error_says_how_to_install_it(models, monkeypatch, kind):
    for module in ("ltp.nerual", "ltp_extension.perceptron"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(FinSieveError, match="pip install ltp"):
        LtpAnalyser(models / kind)
