"""Records in a workspace: on Explore, in exports, and with a reviewer's choices."""

import pytest

from core.labels import Stage, Task
from db import deleting
from db.exploring import Search
from db.filters import Filter
from db.found_records import Records, evidence_of
from db.opening import open_workspace
from db.regrouping import catch_up_records
from db.review import revert
from db.search_export import export_search
from db.sent_decisions import SentDecision, SentEvent, apply_sent
from pages.parts.record_views import record_views
from tests.support.records import DEAL, DEAL_MENTIONS, RELEASE, store
from tests.support.stored import add, csv_rows, exported, json_records, states

TWO = "海砚建设拟3亿元收购云杉材料。海砚建设拟收购云山厂。"
TWO_MENTIONS = (
    "0 收购 sub-org=海砚建设 obj-org=云杉材料 money=3亿元",
    "1 收购 sub-org=海砚建设 obj-org=云山厂",
)


@pytest.fixture
def news(workspace):
    store(workspace, {DEAL: DEAL_MENTIONS, RELEASE: ["0 质押 sub-org=栖霞投资"], TWO: TWO_MENTIONS})
    return states(workspace)


def found(workspace, narrowed=None, **options):
    assert catch_up_records(workspace) == 0
    return Records(workspace, Search(narrowed or Filter(), **options))


def total(records):
    return sum(row.total for rows in records.amounts().values() for row in rows)


def accept(workspace, state, uid="decision-1", **choices):
    """As the editor sends it."""
    shown = [one.to_json() for one in state.suggested]
    sent = SentDecision(
        **{"uid": uid, "action": "review", "task": Task.EVENTS, "passage": state.id},
        **{"text": state.text, "model_version_id": state.model_version_id, "suggested": shown},
        labels=[one | choices for one in shown],
        covers={"收购", "投资", "质押"},
    )
    return apply_sent(workspace, sent)


def test_totals_count_a_deal_once(workspace, news):
    records = found(workspace)
    assert records.by_kind() == [("收购", 3, 3), ("质押", 1, 1)]
    assert total(records) == 9e8
    deal = next(row for row in records.rows(9) if row.amount == 6e8)
    assert [one.id for one in evidence_of(workspace, deal.document_id, 1)] == [
        s.id for s in news[:3]
    ]


def test_filters_find_a_record_by_any_of_its_sentences(workspace, news, tmp_path):
    assert found(workspace, stage=Stage.ENDED).count() == 1
    assert found(workspace, company="云山").count() == 1
    search = Search(Filter(text="作价"))
    export_search(workspace, search, "records-csv", tmp_path / "found.csv")
    whole = csv_rows(exported(workspace, "records-csv", with_suggestions=True))
    assert csv_rows(tmp_path / "found.csv") == whole[:1]


def test_same_event_keeps_the_label_and_undo_takes_it_back(workspace, news):
    sent = [SentEvent(**one.to_json()) for one in news[-1].suggested]
    (view,) = record_views(workspace, news[-1].id, sent, frozenset({"收购"}))
    after = accept(workspace, news[-1], same_as=view["others"][0])
    assert after.decided.labels == news[-1].suggested  # what training reads
    assert [one.status for one in after.decided.labels] == ["accepted"]
    assert (found(workspace).count(), found(workspace, decided=True).count()) == (3, 1)
    revert(workspace, "decision-1")
    assert found(workspace).count() == 4


def test_what_came_to_nothing_is_added_up_only_when_asked_for(workspace, news):
    accept(workspace, news[0], stage="denied")
    assert (total(found(workspace)), total(found(workspace, stage=Stage.DENIED))) == (3e8, 6e8)


def test_choices_come_back_from_a_ccks_export_and_stay_out_of_a_submission(
    workspace, news, tmp_path
):
    before = json_records(exported(workspace, "ccks", submission=True))
    accept(workspace, news[0], "decision-1", stage="ended")
    accept(workspace, news[1], "decision-2", apart=True)
    accept(workspace, news[4], "decision-3")
    accept(workspace, news[5], "decision-4", same_as=news[4].suggested[0].trigger)
    assert json_records(exported(workspace, "ccks", submission=True)) == before

    def rows(own):
        table = csv_rows(exported(own, "records-csv"))
        return [(row["record_id"], row["stage"], row["evidence"]) for row in table]

    other = open_workspace(tmp_path / "other")
    add(other, "back.jsonl", exported(workspace, "ccks").read_bytes())
    assert rows(other) == rows(workspace)
    assert [row[:2] for row in rows(other)] == [
        ("n0-1", "ended"),
        ("n0-2", "planned"),
        ("n2-1", "planned"),
    ]
    other.engine.dispose()


def test_a_spreadsheet_changes_a_stage_and_keeps_the_other_choices(workspace, news):
    accept(workspace, news[5], apart=True)
    sheet = exported(workspace, "events-csv").read_text(encoding="utf-8")
    add(workspace, "untouched.csv", sheet)
    assert states(workspace)[5].decided.events[0].choices.stage is None
    add(workspace, "edited.csv", sheet.replace(",planned,", ",denied,", 1))
    choices = states(workspace)[5].decided.events[0].choices
    assert (choices.stage, choices.apart) == (Stage.DENIED, True)
    sheet = exported(workspace, "events-csv").read_text(encoding="utf-8")
    add(workspace, "again.csv", sheet.replace(",sub-org,", ",sub-per,"))
    assert states(workspace)[5].decided.events[0].choices == choices


def test_a_corrected_record_is_listed_but_counts_as_its_correction(workspace):
    told = "公司为子公司岳辰机械提供{}万元担保。"
    store(workspace, {told.format(800): [], "更正公告\n" + told.format(880): []}, "岳辰股份")
    records = found(workspace)
    assert (records.count(), records.by_kind(), total(records)) == (2, [("担保", 1, 1)], 8.8e6)
    deleting.delete_import(workspace, deleting.list_imports(workspace)[0])
    assert found(workspace).count() == 0
