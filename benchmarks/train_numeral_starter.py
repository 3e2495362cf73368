"""Rebuild the numeral starter from the project's own corpus. No FinNum row is trained on."""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from benchmarks.data import numeral_corpus
from benchmarks.training import SCRATCH, add_settings, hub_encoder, install, recipe_from, train
from core.folding import text_hash
from core.labels import Example, Task
from core.models.manifest import ModelFolder, starter
from core.passages import split_passages
from core.schema import starter_schema
from trainer.recipes import Recipe, recipe_named
from trainer.runs import Run

RECIPE = replace(recipe_named("quick", Task.NUMERALS, warm=False), epochs=6)


def sentences_of(example: Example) -> list[Example]:
    """Raw text is served a sentence at a time, and FinNum rows a paragraph at a time."""
    sentences = []
    for span in split_passages(example.text):
        own = tuple(one for one in example.labelling.labels if span.contains(one.anchor))
        labelling = replace(example.labelling, labels=own).shifted(-span.start)
        sentences.append(Example(span.of(example.text), labelling))
    return sentences


def with_other_digits(example: Example, chance: random.Random) -> Example:
    """The passage with new figures of the same shape, so that no label is tied to a value."""
    text = list(example.text)
    for numeral in example.labelling.numerals:
        if numeral.category not in ("date", "time", "Product Number", "None"):
            for offset in range(*numeral.span):
                text[offset] = (
                    chance.choice("123456789") if text[offset] in "123456789" else text[offset]
                )
    return replace(example, text="".join(text))


def train_starter(recipe: Recipe, work: Path) -> ModelFolder:
    corpus = numeral_corpus()
    training = [example for example in corpus if text_hash(example.text) % 12]
    chance = random.Random(0)
    varied = [with_other_digits(example, chance) for example in training]
    run = Run(
        task=Task.NUMERALS,
        recipe=recipe,
        schema=starter_schema(),
        encoders=[hub_encoder(recipe)],
        examples=[*training, *(one for example in varied for one in sentences_of(example))],
        held_out=[example for example in corpus if text_hash(example.text) % 12 == 0],
    )
    return train(run, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=starter(Task.NUMERALS).path)
    add_settings(parser, SCRATCH / "numeral-starter")
    arguments = parser.parse_args()
    rehearsal = "".join(f"{example.text}\n" for example in numeral_corpus()[::6])
    (arguments.output.parent / "rehearsal-numerals.txt").write_text(rehearsal, encoding="utf-8")
    install(train_starter(recipe_from(RECIPE, arguments), arguments.work), arguments.output)


if __name__ == "__main__":
    main()
