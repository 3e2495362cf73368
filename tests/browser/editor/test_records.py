from playwright.sync_api import expect

from tests.support.records import DEAL, DEAL_MENTIONS, store
from tests.support.stored import csv_rows, exported

TWO = "公司拟3亿元收购云杉材料。公司拟以4亿元收购<b>云山厂。"
TWO_MENTIONS = ("0 收购 obj-org=云杉材料 money=3亿元", "1 收购 obj-org=<b>云山厂 money=4亿元")


def stages_and_sentences(desk):
    rows = csv_rows(exported(desk.workspace, "records-csv", with_suggestions=True))
    return [(row["stage"], row["evidence"].count("。")) for row in rows]


def test_one_key_says_same_event_and_the_conflict_is_shown(desk):
    store(desk.workspace, {TWO: TWO_MENTIONS}, "海砚建设")
    desk.open(index=1)
    record = desk.page.locator(".fs-record")
    expect(record).to_contain_text("Acquiring company 海砚建设 · Target company <b>云山厂")
    desk.press("j")
    expect(record).to_contain_text("Also in公司拟3亿元收购云杉材料。")
    expect(record).to_contain_text("Amount 4亿元; 3亿元")
    desk.press("z")
    expect(record).not_to_contain_text("Also in")
    desk.press("y")
    desk.decide()
    assert [one.status for one in desk.saved()[1].decided.labels] == ["accepted"]
    assert stages_and_sentences(desk) == [("planned", 2)]


def test_another_key_splits_and_the_stage_is_chosen_by_key(desk):
    store(desk.workspace, {DEAL: DEAL_MENTIONS})
    desk.open(index=1)
    stage = desk.page.locator(".fs-stage")
    expect(stage).to_have_text("Planned")
    desk.press("n", "g")
    desk.press(desk.key_of("Ended"))
    expect(stage).to_have_text("Ended")
    desk.decide()
    desk.saved()
    assert stages_and_sentences(desk) == [("planned", 1), ("ended", 2)]
    desk.page.reload()
    desk.ready()
    expect(desk.page.locator(".fs-record [aria-pressed=true]")).to_have_count(2)
