"""Each edit, from the keyboard and with the mouse."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from core.labels import Status, Task
from core.spans import Span
from db import review
from db.event_types import load_schema, store_schema
from tests.support.reviewing import event, numeral, offer, said, stock
from tests.support.sentences import span_of
from tests.support.stored import add

TEXT = "青岚科技以3亿元现金收购白鹭精密60%股权，5月完成。"
BUYER, TARGET, PRICE = ("sub-org", "青岚科技"), ("obj-org", "白鹭精密"), ("money", "3亿元")


def test_a_wrong_role_or_boundary_takes_three_keys(desk):
    desk.open({TEXT: [event(TEXT, "收购", ("obj-org", "青岚科技"), ("money", "3亿元现金"))]})
    buyer = load_schema(desk.workspace).by_key["收购"].by_key["sub-org"].english
    desk.press("2", "r")
    desk.press(desk.key_of(buyer))
    desk.press("3", "b")
    desk.press(desk.key_of("3亿元"))
    after = desk.accept()
    assert said(after) == [("收购", BUYER, PRICE)]
    assert after.decided.labels[0].status is Status.CORRECTED


def test_boundaries_move_by_keys_and_by_dragging(desk):
    desk.open({TEXT: [event(TEXT, "收购", ("sub-org", "岚科技以"), ("obj-org", "白鹭"))]})
    desk.press("ArrowDown", "[", "[", ",")
    desk.drag_over("白鹭精密")
    desk.press("b")
    assert said(desk.accept()) == [("收购", BUYER, TARGET)]


def test_an_event_is_built_from_the_keyboard_alone(desk):
    desk.open({TEXT: []})
    desk.press(*["ArrowRight"] * 10, *["Shift+ArrowRight"] * 2)
    desk.press(desk.key_of("Acquisition (收购)"))
    desk.press("Home", *["Shift+ArrowRight"] * 4, "Enter")
    after = desk.accept()
    assert said(after) == [("收购", BUYER)]
    assert (after.decided.labels[0].trigger, after.decided.labels[0].status) == ((10, 12), "added")


def test_an_argument_is_selected_in_the_surrounding_text(desk):
    text = "青岚科技发布公告。公司收购白鹭精密。"
    add(desk.workspace, "notice.txt", text)
    offer(desk.workspace, [[], [event(text, "收购", TARGET)]])
    desk.open(index=1)
    expect(desk.page.locator(".fs-source")).to_contain_text("notice.txt")
    desk.drag_over("青岚科技")
    desk.press("1")
    desk.drag_over("发布")
    expect(desk.page.get_by_role("menuitem", name="New event")).to_have_count(0)
    desk.press("Escape")
    desk.decide()
    assert said(desk.saved()[1], text) == [("收购", BUYER, TARGET)]


def test_a_change_of_type_loses_no_argument(desk):
    desk.open({TEXT: [event(TEXT, "收购", BUYER, PRICE)]})
    desk.press("t")
    desk.choose("Investment")
    desk.press("a")
    expect(desk.page.get_by_text("Give this argument a role")).to_be_visible()
    desk.choose("Investor")
    assert said(desk.accept()) == [("投资", ("sub", "青岚科技"), PRICE)]


def test_events_are_split_copied_and_deleted(desk):
    text = "甲、乙分别减持丙2%和3%"
    shares = [("share-org", "2%"), ("share-org", "3%")]
    desk.open({text: [event(text, "减持", ("sub", "甲"), ("sub", "乙"), ("obj", "丙"), *shares)]})
    desk.press("p")
    expect(desk.cards).to_have_count(2)
    desk.press("c")
    expect(desk.cards).to_have_count(3)
    expect(desk.page.get_by_role("dialog")).to_have_count(0)
    desk.press("d")
    assert said(desk.accept()) == [
        ("减持", ("sub", "甲"), ("obj", "丙"), shares[0]),
        ("减持", ("sub", "乙"), ("obj", "丙"), shares[1]),
    ]


def test_removing_one_of_five_arguments_and_undoing_it_across_a_reload(desk):
    five = [BUYER, PRICE, TARGET, ("proportion", "60%"), ("date", "5月")]
    desk.open({TEXT: [event(TEXT, "收购", *five)]})
    desk.page.get_by_role("button", name="Delete “白鹭精密”").click()
    desk.page.reload()
    expect(desk.page.locator(".fs-words")).to_have_text(["收购", "青岚科技", "3亿元", "60%", "5月"])
    desk.press("z", "y")
    expect(desk.rows).to_have_count(5)
    desk.press("Control+z")
    after = desk.accept()
    assert said(after) == [("收购", *five)]
    assert after.decided.labels[0].status is Status.ACCEPTED


def test_numerals_show_their_reading_and_are_corrected(desk):
    text = "我们预计2027年净利润为4.6亿元，位居第3，毛利率31%。"
    suggested = [
        numeral(text, "2027", "money"),
        numeral(text, "4.6", "money"),
        numeral(text, "3", "Ranking", rule="place in an order"),
    ]
    desk.open({text: suggested}, task=Task.NUMERALS)
    expect(desk.cards.nth(1).locator("dd")).to_have_text(["460,000,000 CNY", "净利润", "2027"])
    expect(desk.cards.nth(2)).to_contain_text("place in an order")
    desk.press("r")
    desk.choose("Date")
    desk.press("2", "c", "ArrowDown", "Delete")
    desk.drag_over("31")
    desk.choose("Absolute %")
    expect(desk.cards.nth(2)).to_contain_text("31 %")
    assert [(one.span, one.category, one.claim) for one in desk.accept().decided.numerals] == [
        (span_of(text, "2027"), "date", False),
        (Span(13, 16), "money", True),
        (span_of(text, "31"), "absolute", False),
    ]


def test_retired_types_and_roles_keep_their_labels(desk):
    labels = [event(TEXT, "收购", BUYER, PRICE), event(TEXT, "投资", trigger="完成")]
    review.review(desk.workspace, stock(desk.workspace, {TEXT: []})[0], labels)
    schema = load_schema(desk.workspace)
    roles = tuple(replace(one, retired=one.key == "money") for one in schema.by_key["收购"].roles)
    schema = schema.with_type(replace(schema.by_key["收购"], roles=roles))
    with desk.workspace.writing() as connection:
        store_schema(connection, schema.with_type(replace(schema.by_key["投资"], retired=True)))
    desk.open()
    expect(desk.cards).to_contain_text("(retired)")
    expect(desk.page.get_by_text("Kept, and not part of this review")).to_contain_text("完成")
    desk.press("2", "d")
    assert said(desk.accept()) == [("收购", PRICE), ("投资",)]


@pytest.mark.usefixtures("own_desk")
def test_a_narrowed_review_covers_only_its_types(desk):
    desk.open({TEXT: [event(TEXT, "收购", BUYER), event(TEXT, "投资", trigger="完成")]})
    desk.page.get_by_role("combobox", name="Event types").click()
    desk.page.get_by_role("option", name="Acquisition").click()
    desk.press("Escape")
    expect(desk.cards).to_have_count(1)
    desk.page.get_by_role("button", name="Nothing here").click()
    (after,) = desk.saved()
    assert (after.decided.labels, after.decided.covers) == ((), {"收购"})
