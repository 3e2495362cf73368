"""The editor's scripts say only what has been translated."""

import re

from core.labels import CATEGORIES
from core.numerals.rules import rules
from db.decisions import Action
from pages.parts.editor_words import WORDS
from pages.parts.label_names import ACTION_NAMES, CATEGORY_NAMES, RULE_NAMES
from pages.parts.review_routes import EDITOR_FILES


def test_the_scripts_and_the_list_hold_the_same_words():
    scripts = "".join(path.read_text("utf-8") for path in EDITOR_FILES.glob("*.js"))
    assert set(re.findall(r'say\(\s*"([^"]+)"', scripts)) == {one.template for one in WORDS}


def test_every_category_rule_and_action_has_a_name():
    assert tuple(CATEGORY_NAMES) == CATEGORIES
    assert {one.template for one in RULE_NAMES} == {rule.name for rule in rules()}
    assert set(ACTION_NAMES) == set(Action)
