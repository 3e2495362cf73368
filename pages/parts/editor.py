"""The review editor, a Streamlit component whose scripts and styles are in pages/editor/."""

import hashlib
from collections.abc import Mapping
from functools import cache
from typing import Any

import streamlit as st

from core.messages import Message
from db.acting import acting
from db.event_types import load_schema
from db.filters import Filter
from db.queues import Queue
from pages.parts.bulk import bulk_changes
from pages.parts.editor_words import WORDS
from pages.parts.label_names import (
    ACTION_NAMES,
    CATEGORY_NAMES,
    RULE_NAMES,
    STAGE_NAMES,
    STATUS_NAMES,
)
from pages.parts.language import chinese_catalogue, language, plain, role_label, type_label
from pages.parts.review_routes import EDITOR_ADDRESS, EDITOR_FILES
from pages.parts.session import current_workspace

_SCRIPT = f"""export default async function (component) {{
  (await import(`${{location.origin}}{EDITOR_ADDRESS}/editor.js`)).mount(component);
}}"""


@cache
def _styles() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(EDITOR_FILES.glob("*.css")))


def _named(names: Mapping[Any, Message]) -> dict[str, str]:
    return {str(key): plain(name) for key, name in names.items()}


def _vocabulary(narrowed: Filter) -> dict[str, Any]:
    """What pages/editor/words.js holds."""
    schema = load_schema(current_workspace())
    catalogue = chinese_catalogue() if language() == "zh" else {}
    types = [
        {
            "key": one.key,
            "name": type_label(one),
            "roles": [
                {"key": role.key, "name": role_label(role), "retired": role.retired}
                for role in one.roles
            ],
        }
        for one in schema.types
    ]
    return {
        "language": language(),
        "words": {one.template: catalogue.get(one.template) for one in WORDS},
        "types": types,
        "covers": sorted(narrowed.kinds(schema)),
        "categories": [{"key": key, "name": name} for key, name in _named(CATEGORY_NAMES).items()],
        "statuses": _named(STATUS_NAMES),
        "stages": _named(STAGE_NAMES),
        "actions": _named(ACTION_NAMES),
        "rules": {one.template: plain(one) for one in RULE_NAMES},
    }


def editor(narrowed: Filter, queue: Queue, *, passage: int | None) -> None:
    """Review a queue, beginning with `passage` if one is given."""
    # Not in a shadow root, whose text selections browsers report each in their own way.
    mount = st.components.v2.component("editor", js=_SCRIPT, css=_styles(), isolate_styles=False)
    email = acting().email
    desk = bytes(current_workspace().folder) + (email or "").encode()
    data = {
        "workspace": hashlib.sha256(desk).hexdigest()[:12],
        "reviewer": email,
        "filter": narrowed.to_json(),
        "queue": queue,
        "passage": passage,
        "bulk_changes": bulk_changes(),
        "vocabulary": _vocabulary(narrowed),
    }
    mount(key="editor", data=data)
