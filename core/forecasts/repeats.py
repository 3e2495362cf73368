"""A report says its main figures three times over. Each becomes one row."""

from dataclasses import replace
from decimal import Decimal

from core.forecasts.figures import RATING, Figure, Kind, agree
from core.numerals.expressions import Value, scaled
from core.numerals.metrics import metric_named
from core.records.names import name_key

_PROFIT, _OWNERS_PROFIT = "净利润", "归母净利润"


def _key(figure: Figure) -> tuple[str, ...]:
    return name_key(figure.company), figure.author, figure.metric, figure.period, figure.kind


def _is_of_the_whole(figure: Figure) -> bool:
    metric = metric_named(figure.metric.lower())
    return bool(metric and metric.whole)


def _differs_in_scale(one: Value, other: Value) -> bool:
    if one.unit != other.unit or not isinstance(one.value, Decimal):
        return True
    return any(agree(Value(scaled(one.value, power)), other) for power in range(-8, 9))


def _checked(said: Figure, tabled: dict[tuple[str, ...], Figure], *, sure: bool) -> Figure | None:
    """A sentence's figure beside the summary table's.

    Prose says 净利润 for the owners' share of it, and 收入 for that of a product.
    """
    own = tabled.get(_key(said))
    if own and agree(own.value, said.value):
        return said
    renamed = replace(said, metric=said.metric.replace(_PROFIT, _OWNERS_PROFIT))
    if (other := tabled.get(_key(renamed))) and agree(other.value, said.value):
        return renamed
    outlook = said.kind is not Kind.ACTUAL and (sure or said.kind is not Kind.FORECAST)
    return said if not own or outlook or _differs_in_scale(said.value, own.value) else None


def _adds(figure: Figure, others: list[Figure]) -> bool:
    """Whether a value that differs from those before it is worth a row."""
    if figure.metric == RATING or not figure.value.unit:
        return False
    if figure.place.heading:  # The first table is the summary; later ones hold parts or variants.
        return not any(place.heading for one in others for place in (one.place, *one.repeats))
    return figure.kind is not Kind.ACTUAL


def distinct(found: list[Figure]) -> list[Figure]:
    """A figure that is said again keeps its first place in `found`, and lists the others."""
    tabled = {_key(one): one for one in reversed(found) if one.place.heading}
    headlines = {one.place.sentence for one in found if _is_of_the_whole(one)}
    kept: dict[tuple[str, ...], list[Figure]] = {}
    starts = set()
    for stated in found:
        sure = stated.place.sentence in headlines
        one = stated if stated.place.heading else _checked(stated, tabled, sure=sure)
        if not one or one.start in starts:
            continue
        starts.add(one.start)
        own = kept.setdefault(_key(one), [])
        same = next((at for at, other in enumerate(own) if agree(other.value, one.value)), None)
        if same is not None:
            own[same] = replace(own[same], repeats=(*own[same].repeats, one.place))
        elif not own or _adds(one, own):
            own.append(one)
    return [one for own in kept.values() for one in own]
