"""The product's main job, from an empty workspace to a download."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from core.labels import Task
from db.models import active_versions
from tests.support.running import eventually, served
from tests.support.sentences import ccks_records, event_examples, json_lines
from tests.support.stored import csv_rows, states


def go_to(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def accept_first_passage(page, word):
    go_to(page, "Review")
    expect(page.get_by_text(word).first).to_be_visible()
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.get_by_text("Nothing is left in this queue")).to_be_visible()


def download(page):
    go_to(page, "Export")
    with page.expect_download() as waiting:
        page.get_by_role("link", name="Download").last.click()
    return csv_rows(waiting.value.path())


def test_import_accept_retrain_download(workspace, app, page):
    hosts = set()
    page.context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.goto(app)
    page.get_by_label("Paste text").fill("青岚科技收购白鹭精密，金额77亿元。")
    page.get_by_role("button", name="Import text").click()
    expect(page.get_by_text("1 new documents")).to_be_visible()
    eventually(lambda: states(workspace)[0].suggested)
    accept_first_passage(page, "77亿元")
    eventually(lambda: states(workspace)[0].origin)

    go_to(page, "Import")
    labelled = json_lines(ccks_records(event_examples(90, verbs=("收购", "担保"))))
    upload = {"name": "labels.jsonl", "mimeType": "text/plain", "buffer": labelled.encode()}
    page.locator("input[type=file]").first.set_input_files(upload)
    page.get_by_role("button", name="Import files").click()
    expect(page.get_by_text("90 labelled")).to_be_visible()

    go_to(page, "Train")
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Model 5 is now active")).to_be_visible(timeout=180_000)
    expect(page.get_by_text("Old against new")).to_be_visible()
    assert active_versions(workspace)[Task.EVENTS].id == 5
    eventually(lambda: {state.model_version_id for state in states(workspace)} == {5})

    (accepted,) = [row for row in download(page) if row["status"] == "accepted"]
    assert (accepted["event_type"], accepted["sub-org"]) == ("收购", "青岚科技")
    assert (accepted["obj-org"], accepted["money"]) == ("白鹭精密", "77亿元")
    assert hosts - {None} == {"127.0.0.1"}


def test_the_real_starter_is_useful_at_once(workspace_folder, page):
    with served(workspace_folder) as (address, _):
        page.goto(address)
        page.get_by_label("Paste text").fill(
            "砚山建设中标澄湖市交通局公路项目，中标金额12.46亿元。"
        )
        page.get_by_role("button", name="Import text").click()
        expect(page.get_by_text("1 new documents")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_count(0, timeout=600_000)
        accept_first_passage(page, "Winning bid")
        (row,) = eventually(lambda: download(page))
    assert (row["event_type"], row["sub"], row["amount"]) == ("中标", "砚山建设", "12.46亿元")
