import json

import pytest

from core.evaluation import evaluate
from core.formats.source import Reading, Source
from core.messages import FinSieveError
from core.schema import starter_schema
from tests.support.sentences import (
    ccks_records,
    event_examples,
    finnum_rows,
    json_lines,
    numeral_examples,
)

GOLD = ccks_records(event_examples(4, verbs=("收购",)))


def evaluated(gold, predicted, write=json_lines, **options):
    files = [Source("a.json", write(records).encode()) for records in (gold, predicted)]
    return evaluate(files[:1], files[1], Reading(starter_schema(), **options))


def test_a_missing_prediction_counts_as_empty_and_content_may_be_left_out():
    result = evaluated(GOLD, [{"id": one["id"], "events": one["events"]} for one in GOLD[:2]])
    assert (result.records, result.missing) == (4, 2)
    assert result.scores["TC"] == pytest.approx(200 / 3, abs=0.01)


def test_only_covered_types_are_scored():
    predicted = json.loads(json.dumps(GOLD))
    for record in predicted:
        trigger = [one for one in record["events"][0]["mentions"] if one["role"] == "trigger"]
        record["events"].append({"type": "担保", "mentions": trigger, "status": "suggested"})
    assert evaluated(GOLD, predicted).scores["TC"] == 100
    scores = evaluated(GOLD, predicted, covers=("收购", "担保")).scores
    assert scores["TC"] == pytest.approx(200 / 3, abs=0.01)


def test_numerals_are_scored_on_predictions_not_on_the_labels_beside_them():
    gold = finnum_rows(numeral_examples(4))
    predicted = [row | {"prediction": row["claim"], "category_prediction": "date"} for row in gold]
    scores = evaluated(gold, predicted, json.dumps).scores
    assert (scores["claim_micro"], scores["category_micro"]) == (100, 50)


def test_files_that_cannot_be_compared_are_refused():
    with pytest.raises(FinSieveError, match="No record"):
        evaluated(GOLD, [one | {"id": "x" + one["id"]} for one in GOLD])
    with pytest.raises(FinSieveError, match="no events labels"):
        evaluated([{"id": one["id"], "content": one["content"]} for one in GOLD], GOLD)
