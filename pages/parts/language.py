"""The interface's words, in English or Simplified Chinese.

Source text is English. pages/translations/*.json map each template to Chinese.
"""

import json
import re
from functools import cache
from pathlib import Path

import streamlit as st

from core.messages import Message
from core.schema import EventType, Role
from db.settings import change_settings, load_settings
from pages.parts.session import current_workspace

LANGUAGES = {"zh": "中文", "en": "English"}

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")


@cache
def chinese_catalogue() -> dict[str, str]:
    files = sorted((Path(__file__).parent.parent / "translations").glob("*.json"))
    return {key: text for path in files for key, text in json.loads(path.read_bytes()).items()}


def language() -> str:
    if "language" not in st.session_state:
        from_browser = "zh" if (st.context.locale or "").startswith("zh") else "en"
        st.session_state.language = load_settings(current_workspace()).language or from_browser
    return str(st.session_state.language)


def in_language(message: Message, code: str) -> str:
    """For routes, which run outside any Streamlit session."""
    catalogue = chinese_catalogue() if code == "zh" else {}
    return message.render(lambda template: catalogue.get(template, template))


def plain(message: Message) -> str:
    """A message for where nothing is parsed: options, tables, text areas."""
    return in_language(message, language())


def say(template: str, /, **values: object) -> str:
    return plain(Message(template, **values))


def literal(text: str) -> str:
    """Text as Markdown that shows it as typed. Labels, captions and alerts are all Markdown."""
    return _PUNCTUATION.sub(r"\\\1", text)


def type_label(event_type: EventType) -> str:
    same = language() == "zh" or event_type.english == event_type.name
    return event_type.name if same else f"{event_type.english} ({event_type.name})"


def role_label(role: Role) -> str:
    return role.chinese if language() == "zh" else role.english


def language_picker() -> None:
    def remember() -> None:
        change_settings(current_workspace(), language=language())

    st.sidebar.radio(
        "语言 / Language",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        key="language",
        on_change=remember,
        horizontal=True,
    )
