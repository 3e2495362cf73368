"""`finsieve extract`, start-up included, against the stock baseline in the same run.

The baseline is the 12-layer encoder alone in torch, on length-sorted batches of 8, without its
start-up. It runs on every third dev sentence.
"""

import json
import os
import tempfile
import time
from pathlib import Path

from benchmarks.commands import finsieve
from benchmarks.data import DEV, TRAIN, fewfc, fewfc_path
from core.labels import Task
from core.models.download import encoder_files
from core.models.manifest import starter
from core.models.predictor import Predictor, Query
from core.progress import silent
from trainer.recipes import DEFAULT_ENCODER


def stock_baseline(texts: list[str]) -> float:
    import torch
    import transformers

    folder = encoder_files(DEFAULT_ENCODER, None, silent)
    transformers.logging.set_verbosity_error()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model, ordered = transformers.AutoModel.from_pretrained(folder), sorted(texts, key=len)
    began = time.monotonic()
    with torch.inference_mode():
        for start in range(0, len(ordered), 8):
            model(**tokenizer(ordered[start : start + 8], padding=True, return_tensors="pt"))
    return len(texts) / (time.monotonic() - began)


def cost_of_both_tasks(texts: list[str]) -> float:
    """The best of three runs each, in turn."""
    queries = list(map(Query, texts))
    both = Predictor.load([starter(task) for task in Task])
    predictors = (Predictor([both.models[Task.EVENTS]]), both)
    seconds: list[list[float]] = [[], []]
    for _ in range(3):
        for predictor, own in zip(predictors, seconds, strict=True):
            began = time.monotonic()
            predictor.predict(queries)
            own.append(time.monotonic() - began)
    return min(seconds[1]) / min(seconds[0])


def main() -> None:
    dev = [example.text for example in fewfc(*DEV)]
    many = list(dict.fromkeys(example.text for example in fewfc(*TRAIN)))[:5000]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["FINSIEVE_CACHE"] = str(folder / "cache")
        for file, texts in (("one.jsonl", dev[:1]), ("many.jsonl", many)):
            lines = (json.dumps({"id": n, "content": text}) for n, text in enumerate(texts))
            (folder / file).write_text("\n".join(lines))
        dev_files = [fewfc_path(one) for one in DEV]
        inputs = {
            "dev files, first run ever": (len(dev), dev_files),
            "dev files": (len(dev), dev_files),
            "one sentence": (1, [folder / "one.jsonl"]),
            "5,000 sentences": (len(many), [folder / "many.jsonl"]),
        }
        runs = {
            label: (count, finsieve(folder, "extract", *files, "--format=ccks", "-o", folder / "o"))
            for label, (count, files) in inputs.items()
        }
        print(f"both tasks cost {cost_of_both_tasks(dev[::6]):.2f} times events alone")
    baseline = stock_baseline(dev[::3])
    print(f"stock baseline: {baseline:.1f} sentences/s")
    for label, (count, run) in runs.items():
        rate = count / run.seconds
        print(
            f"{label}: {run.seconds:.1f} s, {rate:.0f} sentences/s,"
            f" {rate / baseline:.2f} times the baseline, {run.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
