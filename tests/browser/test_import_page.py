from playwright.sync_api import expect

from tests.core.formats.files import pdf
from tests.support.stored import states


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")


def test_choose_columns_preview_and_import_beside_a_bad_file(workspace, app, page):
    table = "编号,头,正文\n1,快讯,甲公司收购乙公司。\n1,公告,*ST康美和*ST海润减持。\n".encode("gbk")
    files = {"news.csv": table, "*ST康美和*ST海润.pdf": pdf([])}
    page.goto(f"{app}/import")
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_text("The id column “编号” repeats")).to_be_visible()
    choose(page, "Id column", "(none)")
    expect(page.get_by_text("Documents: 2 · Passages: 2")).to_be_visible()
    choose(page, "Text columns", "头")
    expect(page.get_by_text("Documents: 2 · Passages: 4")).to_be_visible()
    assert states(workspace) == []

    choose(page, "Preview", "*ST康美和*ST海润.pdf")
    expect(page.get_by_text("*ST康美和*ST海润.pdf has no text")).to_be_visible()
    page.get_by_role("button", name="Import files").click()
    expect(page.get_by_text("news.csv: 2 new documents, 4 passages")).to_be_visible()
    assert len(states(workspace)) == 4
