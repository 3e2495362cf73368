"""Label documents that are not stored, in this process or on a Ray cluster."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice, tee

from core.documents import Document, numerals_asked
from core.labels import Labelling, Prediction, Task
from core.messages import Message
from core.models.manifest import ModelFolder
from core.models.predictor import Predictor, Query
from core.progress import Progress
from core.records.forms import with_stated
from core.schema import Schema

# In passages. The first are small, so that progress shows soon and a short input is shared out.
_SMALLEST_CHUNK, _LARGEST_CHUNK = 250, 1000


def _queries(documents: Iterable[Document]) -> Iterator[Query]:
    for document in documents:
        targets = [target.span for target in document.targets]
        for one in document.passages:
            yield Query(one.span.of(document.text), numerals_asked(targets, tabular=one.tabular))


@contextmanager
def labelled(
    documents: list[Document],
    models: Sequence[ModelFolder],
    schema: Schema,
    progress: Progress,
    ray: str | None = None,
) -> Iterator[Iterator[Document]]:
    """The documents in order, with suggestions in the place of whatever labels they had.

    The list is emptied as they go, so that labels which have been written are let go.
    """
    done, total = 0, sum(len(document.passages) for document in documents)
    documents.reverse()
    asked, answered = tee(documents.pop() for _ in range(len(documents)))

    def report() -> None:
        progress(Message("Extracting"), done, total)

    def chunks() -> Iterator[list[Query]]:
        queries, given = _queries(asked), 0
        while chunk := list(islice(queries, min(max(given, _SMALLEST_CHUNK), _LARGEST_CHUNK))):
            report()
            given += len(chunk)
            yield chunk

    def filled(predictions: Iterator[dict[Task, Prediction]]) -> Iterator[Document]:
        nonlocal done
        for document in answered:
            for passage in document.passages:
                passage.labellings = {}
                for task, found in next(predictions).items():
                    labels = [label.shifted(passage.span.start) for label in found.labels]
                    if task is Task.EVENTS:
                        labels = with_stated(labels, document.text, passage.span)
                    passage.labellings[task] = Labelling(tuple(schema.offered(labels)))
                done += 1
            yield document

    if ray is None:
        yield filled(chain.from_iterable(map(Predictor.load(models, progress).predict, chunks())))
    else:
        from trainer.cluster_predicting import predict_on

        with closing(predict_on(ray, models, chunks(), report)) as answers:
            yield filled(chain.from_iterable(answers))
