"""The benchmarks' data: the public corpora in FINSIEVE_DATA, and the project's own in corpus/."""

import os
import re
from pathlib import Path

from core.folding import text_hash
from core.formats.ccks import read_ccks
from core.formats.finnum import read_finnum
from core.formats.source import Reading, Source
from core.labels import Example, Labelling, Numeral, Task
from core.schema import starter_schema
from core.spans import Span

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("FINSIEVE_DATA", ROOT.parent / "shared" / "data"))
CORPUS = Path(__file__).parent / "corpus"
DEV = ("dev_base", "dev_trans")
TRAIN = ("train_base", "train_trans", "extra_base", "extra_trans")

_MARKED = re.compile(r"\{([^{}]+):([a-z]+)(!?)\}")
_CATEGORIES = {
    "m": "money",
    "c": "change",
    "p": "price",
    "r": "relative",
    "a": "absolute",
    "d": "date",
    "t": "time",
    "q": "Quantity_absolute",
    "qr": "Quantity_relative",
    "n": "Product Number",
    "k": "Ranking",
    "o": "None",
}


def fewfc_path(name: str) -> Path:
    return DATA / "fewfc" / f"{name}.jsonl"


def fewfc(*names: str) -> list[Example]:
    """Each file's sentences, covering the five types that occur in that file."""
    return [
        Example(document.text, document.labelling(Task.EVENTS))
        for name in names
        for document in read_ccks(Source.at(fewfc_path(name)), Reading(starter_schema()))
    ]


def fewfc_without_dev(*names: str) -> list[Example]:
    """Training sentences, less the few that the dev files repeat."""
    dev = {text_hash(example.text) for example in fewfc(*DEV)}
    return [example for example in fewfc(*names) if text_hash(example.text) not in dev]


def finnum_passages() -> list[Example]:
    documents = read_finnum(Source.at(DATA / "finnum" / "dev.json"), Reading(starter_schema()))
    return [Example(document.text, document.labelling(Task.NUMERALS)) for document in documents]


def event_free_sentences(name: str = "no-events") -> list[str]:
    return (CORPUS / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def numeral_corpus() -> list[Example]:
    """Passages marked as 预计EPS为{1.2:m!}元: the numeral, its category, and ! for a claim."""
    examples = []
    for path in sorted((CORPUS / "numerals").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            numerals, markup = [], 0
            for match in _MARKED.finditer(line):
                digits, code, claim = match.groups()
                span = Span(0, len(digits)).shifted(match.start() - markup)
                numerals.append(Numeral(span, _CATEGORIES[code], bool(claim)))
                markup += len(match.group()) - len(digits)
            labelling = Labelling(tuple(numerals), frozenset({Numeral.kind}))
            examples.append(Example(_MARKED.sub(r"\1", line), labelling))
    return examples
