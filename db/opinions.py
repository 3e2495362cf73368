"""The two answers of a double review.

They are kept beside a passage's labels, which stay empty until the answers agree or a lead settles
them. So whatever reads labels takes such a passage for unreviewed, and shows neither answer.
"""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Dialect, Text, TypeDecorator

from core.labels import Event, Label, Labelling, label_from_json
from db.columns import compact_json


class Opinion(NamedTuple):
    author: str
    labelling: Labelling


class Unsettled(StrEnum):
    WAITING = "waiting"  # for the second reviewer
    DIFFERING = "differing"


def unsettled(origin: str | None, opinions: Sequence[Opinion]) -> Unsettled | None:
    if origin or not opinions:
        return None
    return Unsettled.WAITING if len(opinions) == 1 else Unsettled.DIFFERING


def gist(label: Label) -> object:
    """All that a reviewer says with a label."""
    return (label, label.choices) if isinstance(label, Event) else label


def differing_kinds(one: Labelling, other: Labelling) -> frozenset[str]:
    """Among the kinds that both were checked for."""
    return frozenset(
        kind
        for kind in one.covers & other.covers
        if {gist(label) for label in one.labels if label.kind == kind}
        != {gist(label) for label in other.labels if label.kind == kind}
    )


def merged(chosen: Labelling, opinions: Sequence[Opinion]) -> Labelling:
    """`chosen`, and what the reviewers said of kinds that it was not checked for."""
    for _, own in opinions:
        chosen = Labelling(chosen.completed_by(own.labels).labels, chosen.covers | own.covers)
    return chosen


class Opinions(TypeDecorator[tuple[Opinion, ...]]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[Opinion, ...] | None, dialect: Dialect) -> str | None:
        stored = [
            {
                "author": author,
                "covers": sorted(own.covers),
                "labels": [label.to_json() for label in own.labels],
            }
            for author, own in value or ()
        ]
        return compact_json(stored) if stored else None

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[Opinion, ...]:
        return tuple(
            Opinion(
                one["author"],
                Labelling(tuple(map(label_from_json, one["labels"])), frozenset(one["covers"])),
            )
            for one in (json.loads(value) if value else ())
        )
