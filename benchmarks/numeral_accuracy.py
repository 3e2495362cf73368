"""The numeral starter and finder on FinNum-3, whose licence allows measuring but not shipping.

The corpus's conventions were learnt from the odd passages, so the starter is scored on the even.
"""

import argparse
from dataclasses import replace

from benchmarks.data import finnum_passages
from benchmarks.train_numeral_starter import RECIPE, train_starter
from benchmarks.training import SCRATCH, train
from core.labels import Example, Label, Task
from core.models.manifest import starter
from core.models.predictor import load_model
from core.numerals.finder import find_numerals
from core.schema import starter_schema
from core.spans import Span
from trainer.recipes import recipe_named
from trainer.runs import Run
from trainer.scoring import predict_examples, score_examples, score_labels
from trainer.self_teaching import rehearsed

FOLDS = 3


def finder(passages: list[Example]) -> None:
    targets = located = found = 0
    for example in passages:
        spans = set(find_numerals(example.text))
        for start, end in (numeral.span for numeral in example.labelling.numerals):
            after_hyphen = example.text[start] == "-" and example.text[start - 1].isdigit()
            located += Span(start, end) in spans or (after_hyphen and Span(start + 1, end) in spans)
        targets, found = targets + len(example.labelling.labels), found + len(spans)
    print(f"finder: {located} of {targets} targets located; {located} of its {found} are targets")


def cross_validated(passages: list[Example]) -> list[list[Label]]:
    """Each passage's answers, from the starter retrained on the other folds."""
    parent = starter(Task.NUMERALS)
    answers: dict[int, list[Label]] = {}
    for fold in range(FOLDS):
        rows = [one for index, one in enumerate(passages) if index % FOLDS != fold]
        rows, rehearsal = rehearsed(parent, parent.manifest.kinds, rows, lambda *_: None)
        run = Run(
            task=Task.NUMERALS,
            recipe=recipe_named("quick", Task.NUMERALS, warm=True),
            schema=starter_schema(),
            examples=[*rows, *rehearsal],
            parent=parent,
        )
        model = load_model(train(run, SCRATCH / f"finnum-{parent.digest[:8]}-{fold}"))
        indices = range(fold, len(passages), FOLDS)
        answers |= dict(zip(indices, predict_examples(model, passages[fold::FOLDS]), strict=True))
    return [answers[index] for index in range(len(passages))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", action="store_true", help="add the comparisons that train")
    passages, model = finnum_passages(), load_model(starter(Task.NUMERALS))
    scored = passages[1::2]
    finder(passages)
    print("starter", score_examples(model, scored))
    without_rules = replace(model, manifest=replace(model.manifest, rules=False))
    print("without the rules", score_examples(without_rules, scored))
    if parser.parse_args().train:
        fcd1 = train_starter(replace(RECIPE, context="fcd1"), SCRATCH / "numeral-starter-fcd1")
        print("with FCD 1", score_examples(load_model(fcd1), scored))
        answers = cross_validated(passages)
        print("retrained on real rows", score_labels(Task.NUMERALS, scored, answers[1::2]))


if __name__ == "__main__":
    main()
