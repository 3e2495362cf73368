import json

from tests.support.running import finsieve
from tests.support.sentences import (
    ccks_records,
    event_examples,
    finnum_rows,
    json_lines,
    numeral_examples,
)


def scores(gold, predicted):
    return json.loads(finsieve("evaluate", gold, "--predicted", predicted, "--json").stdout)


def test_import_suggest_train_roll_back_export_evaluate(workspace, tmp_path):
    gold, text, labels, out = (
        tmp_path / f"{name}.jsonl" for name in ("gold", "text", "labels", "out")
    )
    unseen = event_examples(20, verbs=["担保"], seed=1)
    gold.write_text(json_lines(ccks_records(unseen)), encoding="utf-8")
    text.write_text(json_lines(ccks_records(unseen, labelled=False)), encoding="utf-8")
    taught = ccks_records(event_examples(80, verbs=["担保"]))
    labels.write_text(json_lines(one | {"id": f"t{one['id']}"} for one in taught), encoding="utf-8")

    finsieve("import", text, labels)
    settings = ["--set=rehearsal=false", "--set=learning_rate=8e-3", "--set=batch_tokens=300"]
    assert finsieve("train", "events", *settings).stdout == "Model 5 is now active.\n"
    finsieve("suggest")
    finsieve("export", "--format", "ccks", "--submission", "-o", out)
    assert scores(gold, out)["AC"] > 90

    finsieve("models", "activate", 3)
    events = json.loads(finsieve("status", "--json").stdout)["tasks"]["events"]
    assert (events["model"]["id"], events["suggested"], events["reviewed"]) == (3, 100, 80)
    assert json.loads(finsieve("models", "show", 5).stdout)["outcome"] == "no worse"
    finsieve("extract", text, "--format", "ccks", "-o", out)
    assert scores(gold, out)["TC"] == 0  # the old model does not know the type


def test_numerals_from_file_to_scores(workspace, tmp_path):
    gold, out = tmp_path / "gold.json", tmp_path / "out.json"
    rows = finnum_rows(numeral_examples(20))[::-1]
    gold.write_text(json.dumps(rows))
    finsieve("extract", gold, "--format", "finnum", "-o", out)
    answered = json.loads(out.read_bytes())
    assert [{key: row[key] for key in rows[0]} for row in answered] == rows
    assert scores(gold, out)["claim_micro"] == scores(gold, out)["category_micro"] == 100
