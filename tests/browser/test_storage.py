"""The Export and Workspace pages."""

from playwright.sync_api import expect

from core.labels import Event
from core.spans import Span
from db.review import review
from db.settings import load_settings
from tests.support.running import eventually
from tests.support.sentences import json_lines
from tests.support.stored import add, json_records, states


def download(page):
    with page.expect_download() as waiting:
        page.get_by_test_id("stLinkButton").get_by_text("Download", exact=True).click()
    return waiting.value.path()


def test_a_download_holds_the_newest_decisions_and_faults_are_shown_first(workspace, app, page):
    note = "备注" * 12_000  # in a column, so that the export is large and the model's work small
    records = [
        {"id": f"r{n}", "content": f"甲收购乙收购丙{n}", "events": None, "note": note}
        for n in range(30)
    ]
    add(workspace, "a.jsonl", json_lines(records))
    page.goto(f"{app}/export")
    expect(page.get_by_text("the download would hold no")).to_be_visible()

    page.get_by_text("CCKS-2020 JSON lines").wait_for()
    page.get_by_text("ccks", exact=True).click()
    expect(page.get_by_text("As a submission")).to_be_visible()
    expect(page.get_by_test_id("stLinkButton").locator("a[href*='format=ccks']")).to_be_visible()
    review(workspace, states(workspace)[11], [])  # so that both edits have the status "added"
    sizes = set()
    for start in (1, 4):
        review(
            workspace,
            states(workspace)[11],
            [Event("收购", Span(start, start + 2))],
            covers=frozenset({"收购"}),
        )
        path = download(page)
        sizes.add(path.stat().st_size)
        (event,) = json_records(path)[11]["events"]
        assert event["mentions"][0]["span"] == [start, start + 2]
    (size,) = sizes
    assert size > 2_000_000

    add(workspace, "*b*.jsonl", '{"id": "r1", "content": "丁"}')
    page.get_by_text("As a submission").click()
    expect(page.get_by_text("“r1” is stored with two texts, from *b*.jsonl")).to_be_visible()


def test_delete_an_import_then_restore_it(workspace, app, page):
    add(workspace, "*ST.txt", "甲公司停牌。")
    review(workspace, states(workspace)[0], [])
    page.goto(f"{app}/workspace")
    page.get_by_role("combobox", name="Import to delete").click()
    page.get_by_role("option", name="*ST.txt").click()
    page.get_by_role("button", name="Delete…").click()
    expect(page.get_by_text("Deleting *ST.txt removes 1 documents and 1 decisions")).to_be_visible()
    page.get_by_role("button", name="Delete now").click()
    expect(page.get_by_text("Nothing has been imported yet.")).to_be_visible()
    assert states(workspace) == []

    page.get_by_role("combobox", name="Backup to restore").click()
    page.get_by_role("option", name="before a deletion").click()
    page.get_by_role("button", name="Restore…").click()
    page.get_by_role("button", name="Restore now").click()
    expect(page.get_by_text("The backup is restored.")).to_be_visible()
    assert [one.origin for one in states(workspace)] == ["review"]

    page.get_by_role("combobox", name="What a bare 元 stands for").click()
    page.get_by_role("option", name="TWD").click()
    eventually(lambda: load_settings(workspace).currency == "TWD")
