"""Rebuild the numeral starter from the project's own corpus. No FinNum row is trained on."""

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.data import numeral_corpus
from core.folding import text_hash
from core.labels import Example, Task
from core.models.manifest import ModelFolder, starter
from core.passages import split_passages
from core.progress import silent
from core.schema import starter_schema
from trainer.recipes import Recipe, quick
from trainer.training import Run, train_model


def sentences_of(example: Example) -> list[Example]:
    """Raw text is served a sentence at a time, and FinNum rows a paragraph at a time."""
    sentences = []
    for span in split_passages(example.text):
        own = tuple(one for one in example.labelling.labels if span.contains(one.anchor))
        labelling = replace(example.labelling, labels=own).shifted(-span.start)
        sentences.append(Example(span.of(example.text), labelling))
    return sentences


def train_starter(recipe: Recipe, output: Path) -> ModelFolder:
    corpus = numeral_corpus()
    training = [example for example in corpus if text_hash(example.text) % 12]
    run = Run(
        task=Task.NUMERALS,
        recipe=recipe,
        schema=starter_schema(),
        encoder=starter(Task.EVENTS).manifest.encoder,  # so that both tasks share one pass
        examples=training,
        rehearsal=[sentence for example in training for sentence in sentences_of(example)],
        held_out=[example for example in corpus if text_hash(example.text) % 12 == 0],
    )
    with tempfile.TemporaryDirectory() as cache:
        return train_model(
            run,
            output,
            cache_folder=Path(cache),
            progress=silent,
            on_epoch=lambda point: print(point, file=sys.stderr),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=starter(Task.NUMERALS).path)
    train_starter(quick(Task.NUMERALS, warm=False), parser.parse_args().output)


if __name__ == "__main__":
    main()
