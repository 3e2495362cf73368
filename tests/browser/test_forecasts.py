"""The Forecasts page, and broker reports as Chromium prints them."""

import pytest
from playwright.sync_api import expect

from benchmarks.forecasts import REPORTS, printed, score
from tests.support.running import served
from tests.support.stored import add, csv_rows

AWKWARD = "<b>*乙*</b> $丙$"


def report(broker, figures):
    return (
        f"*ST青岚（603921）\n2025-04-28\n{broker}研究所\n"
        f"<i>我们</i>，预计公司2025-2026年净利润为{figures}亿元。"
    )


def test_compare_brokers_then_correct_and_dismiss_a_figure(page, workspace):
    add(workspace, "a.txt", report("临江证券", "1.2/1.5") + "维持买入评级。")
    add(workspace, "b.txt", report("苍梧证券", "1.1/1.6") + "给予增持评级。")
    with served(workspace.folder) as (address, _):
        page.goto(f"{address}/forecasts")
        expect(page.locator(".scatterlayer .point")).to_have_count(4)
        page.get_by_role("button", name="1.5", exact=True).click()
        dialog = page.get_by_role("dialog")
        expect(dialog.locator("mark")).to_have_text("1.5亿元")
        expect(dialog).to_contain_text("<i>我们</i>")
        dialog.get_by_label("Value", exact=True).fill("about two")
        dialog.get_by_role("button", name="Accept as shown").click()
        expect(dialog).to_contain_text("is not a number")
        dialog.get_by_label("Value", exact=True).fill("1.55亿")
        dialog.get_by_label("Author", exact=True).fill(AWKWARD)
        dialog.get_by_role("button", name="Accept as shown").click()
        expect(page.locator(".legendtext").last).to_have_text(f"{AWKWARD} · 2025-04-28")

        page.get_by_role("button", name="1.1", exact=True).click()
        dialog.get_by_role("button", name="Dismiss the figure").click()
        expect(page.locator(".scatterlayer .point")).to_have_count(3)
        with page.expect_download() as download:
            page.get_by_role("link", name="Export every figure as CSV").click()
        rows = [row for row in csv_rows(download.value.path()) if row["metric"] == "净利润"]
    assert [(row["author"], row["value"], row["status"]) for row in rows] == [
        (AWKWARD, "120000000", "unchecked"),
        (AWKWARD, "155000000", "corrected"),
        ("苍梧证券", "160000000", "unchecked"),
    ]


@pytest.mark.parametrize("name", ["development-2.md", "development-3.md"])
def test_a_printed_report_gives_the_wanted_figures_and_no_wrong_one(page, name):
    counts, faults = score(REPORTS / name, printed(page, REPORTS / name))
    assert counts["wanted found"] == counts["wanted"] > 10, faults
    assert counts["right"] == counts["rows"], faults
    assert counts["broker and date right"] == 1
