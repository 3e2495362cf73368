"""What Explore knows of one event or numeral: who, when and how much."""

from decimal import Decimal
from typing import Any

from core.formats.result_tables import confidence_of, role_words
from core.labels import Event, Label, Numeral
from core.numerals.currency import currency_of_yuan
from core.numerals.subjects import metric_and_period
from core.numerals.units import YUAN
from core.numerals.values import Value, numeral_value
from core.records.figures import value_at
from core.records.wording import is_party
from core.schema import Schema, ValueKind
from core.spans import Span


def amount_fields(value: Value | None, text: str) -> dict[str, Any]:
    if value is None or not isinstance(value.value, Decimal):
        return {}
    bare = value.unit == YUAN
    unit = currency_of_yuan(text) if bare else value.unit
    return {"amount": float(value.value), "unit": unit, "bare": bare}


def _event_fields(event: Event, text: str, schema: Schema) -> dict[str, Any]:
    roles = schema.by_key[event.type].by_key
    fields: dict[str, Any] = {"kind": event.type, "arguments": role_words(text, event)}
    parties = []
    for one in event.arguments:
        role = roles[one.role]
        if is_party(role):
            parties.append(" ".join(one.span.of(text).split()))
        elif role.holds in (ValueKind.MONEY, ValueKind.DATE):
            value = value_at(text, one.span, role.holds, YUAN)
            if role.holds is ValueKind.MONEY:
                fields = amount_fields(value, text) | fields
            elif value and str(value.value)[:4].isdecimal():
                fields.setdefault("date", value.value)
    return fields | ({"company": parties[0], "parties": "\n".join(parties)} if parties else {})


def _numeral_fields(numeral: Numeral, text: str, passage: Span) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": numeral.category, "claim": numeral.claim}
    if numeral.category in ("date", "time") and not numeral.claim:
        return fields
    near, moved = passage.of(text), numeral.span.shifted(-passage.start)
    if numeral.claim:
        metric, period = metric_and_period(near, moved)
        fields |= {"metric": metric or None, "period": period or None}
    value = numeral_value(near, moved, category=numeral.category, currency=YUAN)
    return fields | amount_fields(value, text)


def finding_row(label: Label, document: Any, passage: Span, schema: Schema) -> dict[str, Any]:
    """`document` is a row of that table. Its company and date stand in where a label has none."""
    row: dict[str, Any] = dict.fromkeys(("amount", "unit", "metric", "period")) | {
        "status": label.status,
        "confidence": confidence_of(label, label.confidence),
        "word": label.anchor.of(document.text),
        "company": document.company,
        "date": document.date,
        "claim": False,
        "bare": False,
        "parties": "",
        "arguments": {},
    }
    if isinstance(label, Event):
        row |= _event_fields(label, document.text, schema)
    else:
        row |= _numeral_fields(label, document.text, passage)
    return row | {"parties": f"{row['parties']}\n{document.company or ''}"}
