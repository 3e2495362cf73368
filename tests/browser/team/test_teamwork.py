"""A team in Chromium, signing in at the provider's own form."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from core.labels import Choices, Stage
from core.spans import Span
from db.acting import acting_as
from db.review import review
from db.settings import change_settings, load_settings
from tests.support.people import ANALYST, LEAD, SECOND, STRANGER
from tests.support.reviewing import event, said, stock
from tests.support.running import eventually
from tests.support.stored import csv_rows, states

TEXTS = ["*ST青岚收购白鹭精密。", "云杉科技收购松澜精密。"]


@pytest.fixture
def passages(office):
    offered = {text: [event(text, "收购", ("sub-org", text.split("收购")[0]))] for text in TEXTS}
    return stock(office.workspace, offered)


def sign_in(page, person):
    page.get_by_role("button", name="Sign in").click()
    page.get_by_placeholder("sub").fill(person.email)
    page.get_by_role("button", name="Authorize").click()


def take_over(page, office, person, link):
    """Quicker than the provider's form, and as real."""
    cookies = office.visitor(person).http.cookies.items()
    page.context.add_cookies([{"name": k, "value": v, "url": office.address} for k, v in cookies])
    page.goto(office.address + link)


def decide(page, key):
    page.locator(".fs-editor[data-ready]").wait_for()
    page.keyboard.press(key)


def test_a_link_leads_through_sign_in_and_a_copied_download_needs_one(office, passages, page):
    page.goto(f"{office.address}/review?passage={passages[1].id}&task=events")
    sign_in(page, STRANGER)
    expect(page.get_by_text(f"{STRANGER.email} is not on this team")).to_be_visible()
    assert "云杉" not in page.content()

    sign_in(page, ANALYST)
    expect(page.locator(".fs-own")).to_have_text(TEXTS[1])
    decide(page, "a")
    eventually(lambda: states(office.workspace)[1].origin)
    page.get_by_role("link", name="Export").click()
    link = page.get_by_test_id("stLinkButton").locator("a")
    address = office.address + link.get_attribute("href")
    with page.expect_download() as waiting:
        link.click()
    assert {row["decided_by"] for row in csv_rows(waiting.value.path())} == {ANALYST.email}

    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url(f"{office.issuer}/**")
    page.goto(address)
    expect(page.get_by_text("Sign in to open this workspace.")).to_be_visible()


def test_a_decision_made_as_the_sign_in_ends_waits_for_its_author(office, passages, page):
    take_over(page, office, ANALYST, f"/review?passage={passages[0].id}&task=events")
    page.locator(".fs-editor[data-ready]").wait_for()
    page.route("**/review/save", lambda route: route.abort())
    decide(page, "x")
    expect(page.get_by_text("Decisions not saved yet: 1")).to_be_visible()
    page.context.clear_cookies()
    page.unroute("**/review/save")
    expect(page.get_by_text("Sign in to open this workspace.")).to_be_visible()

    take_over(page, office, SECOND, "/review")
    expect(page.get_by_text("All saved")).to_be_visible()
    assert states(office.workspace)[0].origin is None
    take_over(page, office, ANALYST, "/review")
    expect(page.get_by_text("All saved")).to_be_visible()
    assert states(office.workspace)[0].decided_by == ANALYST.email


def test_two_reviewers_differ_and_a_lead_settles_it(office, passages, page):
    workspace, link = office.workspace, f"/review?passage={passages[0].id}&task=events"
    take_over(page, office, LEAD, "/team")
    page.get_by_role("spinbutton").fill("100")
    page.keyboard.press("Enter")
    eventually(lambda: load_settings(workspace).double_review == 100)

    for person, key, standing in ((ANALYST, "a", "waiting"), (SECOND, "x", "differing")):
        take_over(page, office, person, link)
        expect(page.locator(".fs-own")).to_have_text(TEXTS[0])
        expect(page.locator(".fs-badge")).to_have_count(0)
        decide(page, key)
        expect(page.get_by_text("All saved")).to_be_visible()
        assert states(workspace)[0].unsettled == standing
    page.reload()
    expect(page.get_by_text("In double review, not settled")).to_be_visible()
    page.get_by_role("link", name="Team").click()
    expect(page.get_by_text("pairwise F1")).to_be_visible()
    expect(page.get_by_role("button", name="Use this answer")).to_have_count(0)

    take_over(page, office, LEAD, "/team")
    expect(page.get_by_role("listitem").filter(has_text="“*ST青岚”")).to_be_visible()
    page.get_by_role("button", name="Use this answer").first.click()
    expect(page.get_by_text("Differences to settle")).to_have_count(0)
    assert said(states(workspace)[0]) == [("收购", ("sub-org", "*ST青岚"))]

    page.goto(office.address + link)
    expect(page.locator(".fs-badge")).to_contain_text(LEAD.email)
    decide(page, "h")
    for person in (ANALYST, SECOND, LEAD):
        expect(page.locator(".fs-history")).to_contain_text(person.email)


def test_only_what_one_reviewer_alone_said_is_marked(office):
    text = "甲收购乙，甲将付款。"
    first = event(text, "收购", ("sub-org", "甲"), ("obj-org", "乙"))
    moved = (replace(first.arguments[0], span=Span(5, 6)), first.arguments[1])
    second = replace(first, arguments=moved, choices=Choices(Stage.DENIED))
    change_settings(office.workspace, double_review=100)
    stock(office.workspace, {text: []})
    for person, label in ((ANALYST, first), (SECOND, second)):
        with acting_as(person):
            review(office.workspace, states(office.workspace)[0], [label])
    with office.visitor(LEAD).tab() as tab:
        sent = tab.open("team").sent.decode(errors="replace").replace("\\", "")
    marked = re.findall(r":orange-background\[[^“\]]*?(“.*?|Denied)\]", sent)
    assert marked == ["“甲” (1)", "“甲” (2)", "Denied"]


def test_an_open_page_follows_a_change_of_role_and_a_removal(office, passages, page):
    take_over(page, office, LEAD, "/workspace")
    page.get_by_role("combobox", name="Import to delete").click()
    page.get_by_role("option", name="news.jsonl").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete now").wait_for()
    office.edit(LEAD.email, "boss@example.com")
    office.edit(SECOND.email, LEAD.email)
    page.get_by_role("button", name="Delete now").click()
    expect(page.get_by_text("Only a lead can do this.")).to_be_visible()
    office.edit(LEAD.email, SECOND.email)
    page.get_by_role("button", name="Delete now").click()
    expect(page.get_by_text(f"{LEAD.email} is not on this team")).to_be_visible()
    expect(page.get_by_text("news.jsonl")).to_have_count(0)
    assert len(states(office.workspace)) == 2
