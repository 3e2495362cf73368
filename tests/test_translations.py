"""Everything that a page can show has Chinese, with the same placeholders."""

import ast
import string

from pages.parts.language import chinese_catalogue
from tests.support.running import ROOT

SPEAKERS = {"say", "Message", "FinSieveError"}


def templates():
    folders = ("core", "db", "pages", "trainer")
    for path in [ROOT / "app.py", *(p for name in folders for p in (ROOT / name).rglob("*.py"))]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            speaks = isinstance(node, ast.Call) and getattr(node.func, "id", None) in SPEAKERS
            if speaks and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def placeholders(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_has_a_translation():
    assert sorted(set(templates()) - chinese_catalogue().keys()) == []


def test_no_translation_is_left_over():
    assert sorted(chinese_catalogue().keys() - set(templates())) == []


def test_translations_keep_their_placeholders():
    for english, chinese in chinese_catalogue().items():
        assert placeholders(english) == placeholders(chinese), english
