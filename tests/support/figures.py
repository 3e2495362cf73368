"""The figures of an invented text, spelled briefly."""

from core.forecasts.reading import read_figures
from tests.core.formats.files import read


def figures(content, name="a.txt"):
    return [one for document in read(name, content) for one in read_figures(document)]


def spelled(figure):
    value = figure.value
    amount = f"{value.value}~{value.end}" if value.end else value.value
    return " ".join(
        filter(None, (figure.metric, figure.period, figure.kind, f"{amount}", value.unit))
    )


def stated(content, name="a.txt"):
    return [spelled(one) for one in figures(content, name)]
