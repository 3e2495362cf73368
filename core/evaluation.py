"""Score a file of predictions against gold files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.documents import Document
from core.formats.ccks import read_ccks
from core.formats.finnum import read_finnum
from core.formats.reading import labelled_reader
from core.formats.source import Reading, Source
from core.labels import Label, Task
from core.messages import FinSieveError
from core.scores import Scores, score


@dataclass(frozen=True)
class Evaluation:
    scores: Scores
    records: int
    missing: int  # gold records with no prediction, which count as empty predictions


def evaluate(gold_files: Sequence[Source], predicted_file: Source, reading: Reading) -> Evaluation:
    numerals = labelled_reader(predicted_file, reading) is read_finnum
    task = Task.NUMERALS if numerals else Task.EVENTS
    gold: list[Document] = []
    for source in gold_files:
        documents = (labelled_reader(source, reading) or read_ccks)(source, reading)
        if not any(one.labelling(task).labels or one.labelling(task).covers for one in documents):
            raise FinSieveError(
                "{file} has no {task} labels to score on.", file=source.name, task=task
            )
        gold += documents

    # Records are matched by id; FinNum rows have none, and are matched by their text.
    def key(document: Document) -> str:
        return document.id if task is Task.EVENTS else document.text

    texts = {key(document): document.text for document in gold}
    reading = replace(reading, keep_suggestions=True)
    predicted: dict[tuple[str, str], tuple[Label, ...]] = {}
    for document in (
        read_ccks(predicted_file, reading, texts)
        if task is Task.EVENTS
        else read_finnum(predicted_file, reading)
    ):
        predicted[key(document), document.text] = document.labelling(task).labels
    answers = [predicted.get((key(document), document.text)) for document in gold]
    if all(answer is None for answer in answers):
        raise FinSieveError(
            "No record of {file} has the id and text of a gold record.", file=predicted_file.name
        )
    pairs = [(one.labelling(task), answer or ()) for one, answer in zip(gold, answers, strict=True)]
    return Evaluation(score(task, pairs), len(gold), answers.count(None))
