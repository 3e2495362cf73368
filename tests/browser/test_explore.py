"""Explore, Schema and bulk accept, as an analyst uses them."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from core.labels import Task
from db.event_types import load_schema
from db.models import active_versions
from db.schema_edits import save_type
from db.suggestions import Suggested, store_suggestions
from tests.support.running import eventually, served
from tests.support.sentences import event_examples
from tests.support.stored import csv_rows, states
from tests.support.suggested import suggested

AWKWARD = "<b>*ST*</b> $甲$"


@pytest.fixture
def address(workspace):
    examples = event_examples(3, verbs=("收购",)) + event_examples(2, verbs=("中标",))
    ids = suggested(workspace, examples, 0.95)
    # With both tasks up to date, the trainer leaves these suggestions as they are.
    version = active_versions(workspace)[Task.NUMERALS].id
    store_suggestions(workspace, Task.NUMERALS, version, dict.fromkeys(ids, Suggested([], 0)))
    with served(workspace.folder) as (own, _):
        yield own


def test_search_export_and_chart_then_accept_in_bulk_and_undo(page, workspace, address):
    save_type(workspace, "中标", AWKWARD)
    page.goto(f"{address}/explore")
    page.get_by_placeholder("Search the text").fill("中标")
    page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export all 2 as CSV").click()
    assert [row["event_type"] for row in csv_rows(download.value.path())] == [AWKWARD] * 2
    page.get_by_role("tab", name="Types").click()
    expect(page.locator(".ytick")).to_have_text([AWKWARD])

    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Bulk accept").click()
    expect(page.get_by_text("Too few to say")).to_be_visible()
    page.get_by_role("button", name="Accept 2 passages").click()
    expect(page.get_by_text("Accepted 2 passages in bulk.")).to_be_visible()
    assert [one.origin for one in states(workspace)] == [None] * 3 + ["bulk"] * 2
    page.get_by_role("button", name="Bulk accept").first.click()
    page.get_by_role("button", name="Undo the last bulk accept").click()
    expect(page.get_by_text("Reopened 2 passages.")).to_be_visible()
    assert {one.origin for one in states(workspace)} == {None}


def test_a_ticked_record_shows_its_evidence_and_opens_it(page, workspace, address):
    last = states(workspace)[-1]
    page.goto(f"{address}/explore")
    expect(page.get_by_text("Tick a row")).to_be_visible()
    evidence = page.get_by_role("listitem").filter(has_text=last.text)

    def ticked():  # the table is a canvas, which takes clicks only once it is drawn
        if not evidence.count():
            page.locator(".dvn-scroller").click(position={"x": 16, "y": 52})
        with suppress(PlaywrightTimeoutError):
            evidence.wait_for(timeout=8000)
        return evidence.count()

    eventually(ticked)
    link = evidence.get_by_role("link", name="Open")
    expect(link).to_have_attribute("href", f"/review?passage={last.id}&task=events")


def test_add_a_type_and_a_role_then_retire_and_bring_back(page, workspace, address):
    def save(name):
        page.get_by_label("Name in files").fill(name)
        page.get_by_role("button", name="Save changes").click()

    page.goto(f"{address}/schema")
    page.get_by_role("button", name="Add an event type").click()
    save("收购")
    expect(page.get_by_text("“收购” is taken.")).to_be_visible()
    save(AWKWARD)
    expect(page.get_by_role("heading", name=AWKWARD)).to_be_visible()
    page.get_by_role("button", name="Add a role").click()
    save("回购方")
    expect(page.get_by_role("button", name="Edit role")).to_have_count(1)
    page.get_by_role("button", name="Retire").first.click()
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_role("button", name="Retire")).to_have_count(2)
    added = load_schema(workspace).active_types[-1]
    assert (added.name, [role.name for role in added.roles]) == (AWKWARD, ["回购方"])
