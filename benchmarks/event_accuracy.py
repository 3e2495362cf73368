"""The event starter's accuracy: the starter benchmark, and three checks around it."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import opencc

from benchmarks.commands import finsieve
from benchmarks.data import DEV, fewfc, fewfc_path, finnum_passages
from core.labels import Task
from core.models.manifest import starter
from core.models.networks.encoder import load_exactly
from core.models.networks.serving import TorchEncoder
from core.models.predictor import Predictor, Query, load_model
from core.passages import split_passages
from core.progress import silent
from trainer.scoring import predict_examples, score_examples


def through_the_commands() -> dict[str, float]:
    gold = [fewfc_path(name) for name in DEV]
    with tempfile.TemporaryDirectory() as name:
        folder, predicted = Path(name), Path(name) / "predicted.jsonl"
        finsieve(folder, "extract", *gold, "--format", "ccks", "-o", predicted)
        scores = finsieve(folder, "evaluate", *gold, "--predicted", predicted, "--json")
    return dict(json.loads(scores.output))


def main() -> None:
    print("starter benchmark", through_the_commands())
    model, dev = load_model(starter(Task.EVENTS)), fewfc(*DEV)

    outcomes = [
        (label.confidence or 0, label in example.labelling.labels)
        for example, labels in zip(dev, predict_examples(model, dev), strict=True)
        for label in labels
        if label.kind in example.labelling.covers
    ]
    for low in range(0, 100, 25):
        right = [was for confidence, was in outcomes if low <= min(100 * confidence, 99) < low + 25]
        print(f"confidence {low} to {low + 25}%: {sum(right)} of {len(right)} are exactly right")

    converter = opencc.OpenCC("s2tw")
    traditional = [replace(one, text=converter.convert(one.text)) for one in dev]
    assert [len(one.text) for one in traditional] == [len(one.text) for one in dev]
    print("in Traditional", score_examples(model, traditional))

    exact = TorchEncoder(load_exactly(model.manifest.members[0].encoder, silent), "cpu")
    in_float32 = replace(model, members=[replace(one, encoder=exact) for one in model.members])
    print("in float32", score_examples(in_float32, dev))

    texts = [one.text for one in finnum_passages()]
    prose = [Query(span.of(text)) for text in texts for span in split_passages(text)]
    noisy = sum(bool(found[Task.EVENTS].labels) for found in Predictor([model]).predict(prose))
    print(f"analyst prose: an event in {noisy} of {len(prose)} sentences")


if __name__ == "__main__":
    main()
