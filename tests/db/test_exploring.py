import pytest
from python_calamine import CalamineWorkbook

from core.labels import Task
from db import review
from db.exploring import Findings, Search
from db.filters import Filter
from db.indexing import catch_up
from db.review_progress import acceptance_by_model
from db.search_export import export_search
from db.settings import change_settings
from tests.support.sentences import event_example, numeral_examples
from tests.support.stored import csv_rows
from tests.support.suggested import accept, reject, suggested


@pytest.fixture
def deals(workspace):
    examples = [
        event_example("青岚科技", "收购", "白鹭精密", "3亿元"),
        event_example("云杉科技", "收购", "青岚科技", "2亿美元"),
        event_example("松澜科技", "中标", "雾峰精密", "5000万元"),
    ]
    return suggested(workspace, examples)


def found(workspace, narrowed=None, **options):
    search = Search(narrowed or Filter(), **options)
    assert catch_up(workspace, search.filter.task) == 0
    return Findings(workspace, search)


def test_rows_follow_decisions_and_undo(workspace, deals):
    accept(workspace, deals[0])
    reject(workspace, deals[1], uid="slip")
    assert [row.status for row in found(workspace).rows(9)] == ["suggested", "accepted"]
    assert found(workspace, decided=True).count() == 1
    assert acceptance_by_model(workspace, Task.EVENTS) == [(3, 2, 1)]
    review.revert(workspace, "slip", uid="undo")
    assert found(workspace).count() == 3
    assert acceptance_by_model(workspace, Task.EVENTS) == [(3, 1, 1)]
    review.revert(workspace, "undo")
    assert acceptance_by_model(workspace, Task.EVENTS) == [(3, 2, 1)]


def test_a_company_is_found_in_any_role(workspace, deals):
    assert [row.passage_id for row in found(workspace, company="青岚").rows(9)] == deals[1::-1]
    assert found(workspace, company="%").count() == 0


def test_currencies_are_never_added_together(workspace, deals):
    def totals():
        amounts = found(workspace).amounts()
        return {unit: sum(row.total for row in rows) for unit, rows in amounts.items()}

    assert totals() == {"CNY": 3.5e8, "USD": 2e8}
    change_settings(workspace, currency="TWD")
    assert totals() == {"TWD": 3.5e8, "USD": 2e8}


def test_claims_are_counted_by_metric_and_period(workspace):
    examples = numeral_examples(2)
    suggested(workspace, examples, task=Task.NUMERALS)
    year = examples[1].labelling.numerals[0].span.of(examples[1].text)
    assert found(workspace, Filter(Task.NUMERALS)).claims() == [("营收", year, 1)]
    assert found(workspace, Filter(Task.NUMERALS, claims_only=True)).count() == 1


def test_an_export_holds_what_the_search_finds(workspace, deals, tmp_path):
    reject(workspace, deals[0])
    search = Search(Filter(types=frozenset({"收购"}), text="科技"))
    export_search(workspace, search, "events-table", tmp_path / "found.csv")
    assert [row["sub-org"] for row in csv_rows(tmp_path / "found.csv")] == ["云杉科技"]
    export_search(workspace, search, "xlsx", tmp_path / "found.xlsx")
    workbook = CalamineWorkbook.from_path(tmp_path / "found.xlsx")
    assert len(workbook.get_sheet_by_name("收购", load_merged_cells=False).to_python()) == 2
