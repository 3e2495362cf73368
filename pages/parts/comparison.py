"""A model against the one that it was judged by: scores, types and roles, and examples."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.labels import Event, Label, label_from_json
from core.schema import Schema
from db.event_types import load_schema
from db.models import ModelVersion
from db.training_data import passage_texts
from pages.parts.label_names import CATEGORY_NAMES
from pages.parts.language import plain, role_label, say, type_label
from pages.parts.session import current_workspace


def _part_names(schema: Schema, kind: str, part: str) -> tuple[str, str]:
    if event_type := schema.by_key.get(kind):
        role = event_type.by_key.get(part)
        return type_label(event_type), role_label(role) if role else say("Trigger")
    return say("Numerals"), plain(CATEGORY_NAMES[part]) if part in CATEGORY_NAMES else say("Claim")


def _in_words(label: Label, text: str, schema: Schema) -> str:
    if not isinstance(label, Event):
        parts = [plain(CATEGORY_NAMES[label.category]), *[say("Claim")] * label.claim]
        return f"{label.span.of(text)}: {' · '.join(parts)}"
    names = [_part_names(schema, label.type, one.role) for one in label.mentions]
    words = (
        f"{role} {one.span.of(text)}" for (_, role), one in zip(names, label.mentions, strict=True)
    )
    return f"{names[0][0]}: {' · '.join(words)}"


def _by_part(report: dict[str, Any], schema: Schema, names: dict[str, str]) -> None:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for side, name in names.items():
        for kind, part, gold, f1 in report[f"{side}_parts"]:
            type_name, part_name = _part_names(schema, kind, part)
            first = {say("Type"): type_name, say("Role"): part_name, say("Labels"): gold}
            rows.setdefault((kind, part), first)[name] = f1
    st.dataframe(list(rows.values()), height=320)


def _examples(examples: list[dict[str, Any]], schema: Schema, names: dict[str, str]) -> None:
    texts = passage_texts(current_workspace(), [example["passage_id"] for example in examples])
    if not texts:
        st.caption(say("No held-out passage changed this way."))
    for example in examples:
        if text := texts.get(example["passage_id"]):
            with st.container(border=True):
                st.text(text)
                for side, name in {"gold": say("Stored label"), **names}.items():
                    labels = (
                        _in_words(label_from_json(one), text, schema) for one in example[side]
                    )
                    with st.container(horizontal=True):
                        st.caption(name, width=110)
                        st.text("\n".join(labels) or "—")


def comparison(version: ModelVersion, *, key: str) -> None:
    report = version.report
    if "new" not in report:
        return
    schema = load_schema(current_workspace())
    names = {
        "old": say("Model {id}", id=report["compared_with"]),
        "new": say("Model {id}", id=version.id),
    }
    tabs = [say("Scores"), say("By type and role"), say("Got better"), say("Got worse")]
    scores, parts, better, worse = st.tabs(tabs, key=f"tabs-{key}")
    bars = [
        go.Bar(
            x=list(report[side]), y=list(report[side].values()), name=name, texttemplate="%{y:.1f}"
        )
        for side, name in names.items()
    ]
    bars[0].update(marker={"color": "#9aa5ab", "pattern_shape": "/"})
    for bar in bars:
        bar.update(textposition="outside", cliponaxis=False)
    bars[1].update(marker_color="#12838b")
    title = say("Old against new, on {count} held-out passages", count=report["held_out"])
    scores.plotly_chart(go.Figure(bars).update_layout(title=title, height=320), key=f"scores-{key}")
    with parts:
        _by_part(report, schema, names)
    with better:
        _examples(report["better"], schema, names)
    with worse:
        _examples(report["worse"], schema, names)
