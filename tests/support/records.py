"""Documents with mentions of a test's own choosing, and their records as plain rows."""

from benchmarks.stories import by_slot, expected_row
from core.documents import Document, Passage
from core.formats.record_rows import record_rows
from core.formats.result_tables import Layout
from core.labels import Argument, Event, Labelling, Status, Task
from core.passages import split_passages
from core.records.forms import with_stated
from core.schema import starter_schema
from core.spans import Span
from tests.support.reviewing import offer
from tests.support.stored import add


def mention(text, spelled, *, sure=0.9, status=Status.SUGGESTED):
    """As in "1 收购 trigger=购买 obj-org=白鹭精密": its sentence, its type, and words by role."""
    sentence, kind, *parts = spelled.split()
    start = split_passages(text)[int(sentence)].start

    def span(words):
        found = text.index(words, start)
        return Span(found, found + len(words))

    named = [part.split("=") for part in parts]
    arguments = (Argument(role, span(words), sure) for role, words in named if role != "trigger")
    return Event(kind, span(dict(named).get("trigger", kind)), tuple(arguments), sure, status)


def by_passage(text, mentions):
    events = [mention(text, one) if isinstance(one, str) else one for one in mentions]
    return {
        span: with_stated([one for one in events if span.contains(one.trigger)], text, span)
        for span in split_passages(text)
    }


def document(text, *mentions, company=None, date=None, id="d", **columns):
    """With these suggestions, and the events that its forms and set phrases state."""
    passages = [
        Passage(span, {Task.EVENTS: Labelling(tuple(events))})
        for span, events in by_passage(text, mentions).items()
    ]
    return Document(id, text, "news.csv", passages, columns, [], company, date)


def table(*documents):
    """The rows of `records-csv`."""
    header, *rows = record_rows(documents, Layout(schema=starter_schema()))
    cells = (["" if cell is None else str(cell) for cell in row] for row in rows)
    return [dict(zip(header, row, strict=True)) for row in cells]


def records(text, *mentions, **options):
    return [by_slot(row) for row in table(document(text, *mentions, **options))]


def rows(*spelled):
    """As in "收购 planned buyer=松澜电子 money=600000000"."""
    return [expected_row(one) for one in spelled]


def store(workspace, stories, company=""):
    """Import a document for each text into an empty workspace, and suggest its mentions."""
    lines = (f'n{number},{company},"{text}"' for number, text in enumerate(stories))
    add(workspace, "news.csv", "\n".join(["id,company,content", *lines]))
    offer(
        workspace, [one for text, own in stories.items() for one in by_passage(text, own).values()]
    )


DEAL = "松澜电子拟6亿元收购白鹭精密。公司拟购买白鹭精密100%股权。交易作价60,000万元。"
DEAL_MENTIONS = (
    "0 收购 sub-org=松澜电子 money=6亿元 obj-org=白鹭精密",
    "0 投资 trigger=收购 sub=松澜电子 money=6亿元 obj=白鹭精密",
    "1 收购 trigger=购买 obj-org=白鹭精密 proportion=100%",
)
FORM = "本公司背書保證\n被保證公司:澄湖貿易\n限額(仟元):90,000\n本次新增(仟元):12,000"
RELEASE = "栖霞投资将所持云杉股份500万股解除质押，并承诺一年内不转让。"
