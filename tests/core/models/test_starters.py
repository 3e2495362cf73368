"""The shipped models on the real encoder."""

import pytest

from core.labels import Task
from core.models.manifest import STARTERS, starter
from core.models.predictor import Predictor, Query


@pytest.fixture(scope="module")
def predictor():
    return Predictor.load([starter(task) for task in Task])


def predict(predictor, text, task=Task.EVENTS):
    return predictor.predict([Query(text)])[0][task].labels


def words(event, text):
    return {one.span.of(text) for one in event.arguments}


def test_the_starters_are_small_have_cards_and_share_one_encoder():
    assert sum(path.stat().st_size for path in STARTERS.rglob("*")) < 25_000_000
    assert all((starter(task).path / "README.md").exists() for task in Task)
    assert len({m.encoder.digest for task in Task for m in starter(task).manifest.members}) == 1


def test_one_trigger_gives_two_types(predictor):
    text = "世纪华通作价298.03亿元收购盛跃网络100%股权。"
    events = {event.type: event for event in predict(predictor, text)}
    for name in ("投资", "股份股权转让"):
        assert events[name].trigger.of(text) == "收购"
        assert {"世纪华通", "盛跃网络", "298.03亿元"} <= words(events[name], text)


@pytest.mark.parametrize("text", ["甲减持2%，乙减持3%", "甲、乙分别减持2%和3%"])
def test_two_sellers_make_two_events(predictor, text):
    found = [words(event, text) for event in predict(predictor, text) if event.type == "减持"]
    assert found == [{"甲", "2%"}, {"乙", "3%"}]


@pytest.mark.parametrize("start", [316, 382, 508])
def test_an_amount_across_a_window_edge_is_found_whole_once(predictor, start):
    lead = "砚山建设中标澄湖市交通局公路项目中标金额为"
    text = (
        ("天气晴朗万里无云" * 70)[: start - len(lead)] + lead + "3.5亿元" + "天气晴朗万里无云" * 30
    )
    (event,) = [one for one in predict(predictor, text) if one.type == "中标"]
    assert "3.5亿元" in words(event, text)
    assert [one.span.of(text) for one in predict(predictor, text, Task.NUMERALS)] == ["3.5"]


def test_a_result_does_not_depend_on_its_batch(predictor):
    texts = (STARTERS / "sample.txt").read_text(encoding="utf-8").splitlines()
    together = predictor.predict([Query(text) for text in texts])
    for text, predictions in zip(texts, together, strict=True):
        for task, found in predictions.items():
            alone = predict(predictor, text, task)
            assert alone == found.labels
            confidences = [label.confidence for label in found.labels]
            assert [label.confidence for label in alone] == pytest.approx(confidences, abs=0.002)


def test_a_forecast_is_a_claim_and_a_result_is_not(predictor):
    text = "公司去年营收12亿元。我们预计明年营收为15亿元，排名前3名。"
    result, forecast, rank = predict(predictor, text, Task.NUMERALS)
    assert (result.category, result.claim, result.rule) == ("money", False, None)
    assert (forecast.category, forecast.claim) == ("money", True)
    assert rank.category == "Ranking"
    assert rank.rule


def test_a_form_line_gives_its_date_and_not_its_number(predictor):
    text = "9.原任期:112/06/13"
    found = [(one.span.of(text), one.category) for one in predict(predictor, text, Task.NUMERALS)]
    assert found == [("112", "date"), ("06", "date"), ("13", "date")]


def test_traditional_text_gives_the_same_events(predictor):
    simplified = predict(predictor, "云杉股份为子公司提供5000万元担保。")
    assert simplified
    assert predict(predictor, "雲杉股份為子公司提供5000萬元擔保。") == simplified


@pytest.mark.parametrize("text", ["", " \u200c", "🚀", "我们维持买入评级，投资者应注意风险。"])
def test_text_without_events_gets_none(predictor, text):
    assert predict(predictor, text) == []
