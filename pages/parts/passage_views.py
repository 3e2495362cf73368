"""Passages as JSON for the editor. Offsets are the document's, in code points."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from core.labels import Event, Label, Numeral
from db.event_types import load_schema
from db.history import Step
from db.settings import load_settings
from db.surroundings import Surroundings, spans_of
from db.workspace import Workspace


def _figure(value: Decimal | str) -> str:
    return value if isinstance(value, str) else f"{value:,f}"


def reading_view(shown: Surroundings, numeral: Numeral, currency: str | None) -> dict[str, str]:
    value, metric, period = shown.read(numeral, currency)
    ends = [end for end in (value.value, value.end) if end is not None] if value else []
    return {
        "value": " – ".join(map(_figure, ends)),
        "unit": value.unit if value and not isinstance(value.value, str) else "",
        "metric": metric,
        "period": period,
    }


def passage_views(workspace: Workspace, passages: Sequence[Surroundings]) -> list[dict[str, Any]]:
    schema, currency = load_schema(workspace), load_settings(workspace).currency

    def label_view(shown: Surroundings, label: Label) -> dict[str, Any]:
        if isinstance(label, Event):
            return label.to_json()
        return label.to_json() | {"reading": reading_view(shown, label, currency)}

    def view(shown: Surroundings) -> dict[str, Any]:
        state, window = shown.state, shown.window
        return {
            "id": state.id,
            "task": state.task,
            "span": state.span,
            "window": window,
            "text": window.of(shown.document),
            "length": len(shown.document),
            "source": shown.source,
            "record_id": shown.record_id,
            "company": shown.company,
            "date": shown.date,
            "page": state.page,
            "decision_id": state.decision_id,
            "origin": state.origin,
            "decided_by": state.decided_by,
            "flag": state.flag,
            "model_version_id": state.model_version_id,
            "labels": [label_view(shown, one) for one in state.with_suggestions(schema).labels],
            # Where a passage has labels already, what the model would say instead.
            "model_labels": [label_view(shown, one) for one in schema.offered(state.suggested)]
            if state.origin
            else [],
        }

    return [view(shown) for shown in passages]


def step_view(step: Step, document: str) -> dict[str, Any]:
    return {
        "action": step.action,
        "author": step.author,
        "time": step.time.isoformat(),
        "reviewed": step.reviewed,
        "flag": step.flag,
        "model_version_id": step.model_version_id,
        "labels": [
            label.to_json() | {"words": [span.of(document) for span in spans_of(label)]}
            for label in step.labels
        ],
    }
