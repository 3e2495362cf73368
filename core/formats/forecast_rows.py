"""`forecasts-csv`: a row for each figure that a document states."""

from collections.abc import Iterable

from core.documents import Document, content_id
from core.forecasts.figures import Standing
from core.forecasts.standing import passage_at, standing_figures
from core.formats.result_tables import Layout, Rows, header, origin_cells
from core.labels import Task

_OWN = ("id", "company", "metric", "period", "value", "unit", "kind", "author", "date")
_AFTER = ("value_end", "status", "ticker", "offset", "table_heading")


def forecast_rows(documents: Iterable[Document], layout: Layout) -> Rows:
    sentence, source, page, *rest = header(_OWN, layout, _AFTER)[len(_OWN) :]
    yield [*_OWN, page, sentence, source, *rest]
    for document in documents:
        text = document.text
        rulings = layout.rulings.get(content_id(document.id, text), {}) if layout.rulings else {}
        for one in standing_figures(document, rulings, layout.currency):
            if one.standing is Standing.DISMISSED:
                continue
            passage = passage_at(document, one.start)
            _, file, number, *imported = origin_cells(document, passage, layout, Task.NUMERALS)
            if layout.authors and one.start in rulings:
                imported[-1] = rulings[one.start].author
            value, place = one.value, one.place
            yield [
                *(document.id, one.company, one.metric, one.period, value.value, value.unit),
                *(one.kind, one.author, one.date, number, place.sentence.of(text), file, *imported),
                *(value.end, one.standing, one.ticker, one.start),
                place.heading and place.heading.of(text),
            ]
