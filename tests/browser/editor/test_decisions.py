"""Keys, tabs, reloads and a slow server: every decision is the one that was meant, and is kept."""

import pytest
from playwright.sync_api import expect

from core.labels import Status, Task
from db import jobs
from db.history import history
from tests.support.reviewing import event, offer, said
from tests.support.stored import add, states
from trainer.worker import Worker

TEXTS = [f"青岚科技收购第{number}家公司。" for number in range(1, 7)]
BUYER = ("sub-org", "青岚科技")
NEWS = {text: [event(text, "收购", BUYER)] for text in TEXTS}


def reviewed(desk):
    return sum(state.origin is not None for state in desk.saved())


def actions(desk, state):
    return [step.action for step in history(desk.workspace, Task.EVENTS, state.id)]


def test_a_held_or_doubled_key_accepts_one_passage(desk):
    desk.open(NEWS)
    expect(desk.page.get_by_text("6 to review")).to_be_visible()
    for _ in range(8):
        desk.page.keyboard.down("a")  # after the first, these are repeats
        desk.page.wait_for_timeout(60)
    desk.page.keyboard.up("a")
    assert reviewed(desk) == 1
    desk.ready()
    keyboard = desk.page.context.new_cdp_session(desk.page)
    now = desk.page.evaluate("Date.now()") / 1000
    for moment in (now, now + 0.1):
        press = {"type": "keyDown", "key": "Enter", "code": "Enter", "timestamp": moment}
        keyboard.send("Input.dispatchKeyEvent", press)
    assert reviewed(desk) == 2


@pytest.mark.usefixtures("own_desk")
def test_reruns_and_other_pages_stack_no_listeners(desk):
    desk.open(NEWS)
    for name in ("Import", "Review"):
        desk.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        expect(desk.page.get_by_role("heading", name=name, exact=True)).to_be_visible()
        if name == "Import":
            expect(desk.passage).to_have_count(0)
            desk.press("a")
    desk.page.get_by_placeholder("Search the text").press_sequentially("第3")
    desk.press("Enter")
    expect(desk.passage).to_have_text(TEXTS[2])
    desk.press("c")
    expect(desk.cards).to_have_count(2)
    assert reviewed(desk) == 0


def test_keys_work_under_an_input_method(desk):
    desk.open(NEWS)
    keyboard = desk.page.context.new_cdp_session(desk.page)

    def press(key, code, number=229):
        event = {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": number}
        keyboard.send("Input.dispatchKeyEvent", event)

    press("２", "Digit2")
    press("，", "Comma")
    expect(desk.page.locator(".fs-words").last).to_have_text("青岚科")
    press("Process", "KeyA")
    assert said(desk.saved()[0]) == [("收购", ("sub-org", "青岚科"))]
    desk.ready()
    press("ｆ", "KeyF")
    keyboard.send(
        "Input.imeSetComposition", {"text": "cun", "selectionStart": 3, "selectionEnd": 3}
    )
    press("Enter", "Enter")
    keyboard.send("Input.insertText", {"text": "存疑"})
    desk.press("Enter")
    assert [state.flag for state in desk.saved() if state.flag is not None] == ["存疑"]


def test_skip_reject_undo_redo_and_history_survive_a_reload(desk):
    desk.open(NEWS)
    desk.decide("s")
    desk.ready()
    rejected = TEXTS.index(desk.passage.text_content())
    desk.decide("x")
    assert actions(desk, desk.saved()[0]) == ["skip"]
    desk.page.goto(f"{desk.address}/review")
    desk.decide("z")
    expect(desk.passage).to_have_text(TEXTS[rejected])
    assert reviewed(desk) == 0
    desk.press("h")
    expect(desk.page.locator(".fs-history ol > li > b")).to_have_text(["Undone", "Reviewed"])
    desk.page.reload()
    desk.page.get_by_role("button", name="Redo").click()
    after = desk.saved()[rejected]
    assert (after.origin, after.decided.labels) == ("review", ())
    expect(desk.passage).not_to_have_text(TEXTS[rejected])


def test_a_stale_tab_is_refused_and_shown_the_newer_state(desk):
    desk.open(NEWS)
    other = desk.another_tab()
    other.open()
    other.press("2", "d")
    other.accept()
    desk.page.bring_to_front()
    desk.decide()
    expect(desk.alert).to_contain_text("changed elsewhere")
    expect(desk.passage).to_have_text(TEXTS[0])
    expect(desk.rows).to_have_count(1)
    assert said(desk.saved()[0]) == [("收购",)]
    desk.press("m")
    assert said(desk.accept()) == [("收购", BUYER)]
    expect(desk.alert).to_have_count(0)


def test_no_decision_is_lost_to_a_slow_server_or_a_reload(desk):
    desk.open(NEWS)
    expect(desk.page.get_by_text("6 to review")).to_be_visible()
    with desk.workspace.writing():  # every save waits for this transaction
        for _ in range(4):
            desk.decide()
        expect(desk.alert).to_contain_text("not saved yet: 4")
        desk.page.goto(f"{desk.address}/review")
        desk.decide()
    assert sorted(actions(desk, state) for state in desk.saved()) == [[]] + [["review"]] * 5


def test_a_save_whose_answer_is_lost_is_shown_and_applied_once(desk):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    desk.open(NEWS)
    desk.page.route("**/review/save", lose_the_answer)
    desk.decide()
    expect(desk.alert).to_contain_text("not saved yet: 1")
    desk.page.unroute("**/review/save")
    assert actions(desk, desk.saved()[0]) == ["review"]
    expect(desk.alert).to_have_count(0)


def test_what_was_seen_is_accepted_whatever_a_retrain_says_meanwhile(desk):
    text = "青岚科技收购白鹭精密并中标。"
    desk.open({text: [event(text, "收购", BUYER), event(text, "中标", ("sub", "白鹭精密"))]})
    desk.press("4", "d")
    offer(desk.workspace, [[]], version=1)
    desk.page.reload()
    expect(desk.rows).to_have_count(3)
    after = desk.accept()
    assert [one.status for one in after.decided.labels] == [Status.ACCEPTED, Status.CORRECTED]
    assert history(desk.workspace, Task.EVENTS, after.id)[0].model_version_id == 3


def test_suggestions_appear_by_themselves(desk):
    add(
        desk.workspace,
        "news.txt",
        "青岚科技收购白鹭精密，金额7亿元。云杉科技中标松澜精密，金额8亿元。",
    )
    desk.open()
    expect(desk.page.get_by_text("No model has read this passage yet")).to_be_visible()
    jobs.request_suggestions(desk.workspace)
    assert Worker(desk.workspace).run_next(jobs.Kind.SUGGEST)
    expect(desk.cards).to_contain_text("7亿元")
    desk.decide()
    expect(desk.cards).to_contain_text("8亿元")
    desk.decide()
    expect(desk.page.get_by_text("Nothing is left in this queue")).to_be_visible()
    assert all(state.decided.labels for state in states(desk.workspace))
