"""Awkward text is shown as typed, and selected at the right offsets."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from db.settings import change_settings
from tests.support.reviewing import event, said


def test_selections_are_stored_in_code_points(desk):
    wanted = {
        "🚀𠮷祥集团收购乙公司": ("收购", (5, 7)),
        "公告\r\n甲公司减持": ("减持", (7, 9)),
        "\u3000\u3000ABC  Holdings增持": ("ABC  Holdings", (2, 15)),
        "质\u200c押\ue456股份": ("股份", (4, 6)),
    }
    desk.open({text: [] for text in wanted})
    for _ in wanted:
        desk.ready()
        shown = desk.page.locator(".fs-text").text_content()
        desk.drag_over(wanted[shown][0])
        desk.press("1", "a")
    after = desk.saved()
    assert [one.decided.labels[0].trigger for one in after] == [span for _, span in wanted.values()]


def test_markup_is_shown_as_typed_and_long_text_wraps(desk):
    names = ["*ST康美和*ST海润", "3~5亿元，增长10~20%", "$贵州茅台$", "<b>甲</b>"]
    text = "收购" + "、".join(names) + "长" * 600
    desk.open({text: [event(text, "收购", *(("obj-org", name) for name in names))]})
    expect(desk.passage).to_have_text(text)
    expect(desk.page.locator(".fs-words")).to_have_text(["收购", *names])
    assert desk.page.locator(".fs-text").evaluate("text => text.scrollWidth <= text.clientWidth")
    desk.press("5", "r")
    expect(desk.page.get_by_role("menu")).to_contain_text("<b>甲</b>")
    desk.press("Escape", "f")
    desk.page.keyboard.type("<i>*注*</i>")
    desk.press("Enter")
    desk.saved()
    desk.page.reload()
    expect(desk.page.locator(".fs-badge")).to_have_text("⚑ <i>*注*</i>")


def test_one_company_in_two_roles_and_two_events_is_edited_in_each(desk):
    text = "青岚科技担保并收购自身资产。"
    roles = [("obj-org", "青岚科技"), ("sub-org", "青岚科技")]
    desk.open({text: [event(text, "担保", *roles), event(text, "收购", roles[1])]})
    tags = desk.page.locator(".fs-tag")
    expect(tags).to_have_count(5)
    places = [tag.bounding_box() for tag in tags.all()]
    boxes = sorted((box["y"], box["x"], box["width"]) for box in places)
    assert all(a[0] != b[0] or a[1] + a[2] <= b[1] + 1 for a, b in pairwise(boxes))
    for _ in range(2):
        desk.page.locator("mark", has_text="青岚科技").click()
    desk.press("d")
    assert said(desk.accept()) == [("担保", roles[0]), ("收购", roles[1])]


@pytest.mark.usefixtures("own_desk")
def test_the_editor_speaks_chinese(desk):
    change_settings(desk.workspace, language="zh")
    desk.page.goto("about:blank")
    try:
        desk.open(
            {"青岚科技收购白鹭精密。": [event("青岚科技收购", "收购", ("sub-org", "青岚科技"))]}
        )
        expect(desk.page.get_by_role("button", name="接受", exact=True)).to_be_visible()
        expect(desk.page.get_by_text("待审核 1 段")).to_be_visible()
    finally:
        change_settings(desk.workspace, language=None)
