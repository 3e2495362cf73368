"""Figures in a workspace: their export, their index, and what people say of them."""

from dataclasses import replace

import pytest
from sqlalchemy import NullPool, create_engine, insert, select

from core.forecasts.comparison import Stated, compared, newest_only
from core.forecasts.figures import Standing
from core.labels import Numeral, Task
from core.messages import FinSieveError
from core.numerals.finder import find_numerals
from core.storage import DATABASE
from db.acting import Person, acting_as
from db.boilerplate import is_boilerplate
from db.deleting import delete_import, list_imports
from db.forecast_index import companies, read_new_documents
from db.forecasts import correct, reports_on, rule_on
from db.migrate import upgrade
from db.models import active_versions
from db.opening import open_workspace
from db.review import review
from db.suggestions import Suggested, store_suggestions
from db.tables import documents, imports, passages
from tests.core.formats.files import pdf
from tests.support.running import finsieve
from tests.support.stored import add, csv_rows, exported, states

COLUMNS = [
    "id",
    "company",
    "metric",
    "period",
    "value",
    "unit",
    "kind",
    "author",
    "date",
    "page",
    "sentence",
]
DISCLAIMER = "本报告不构成任何投资建议。"
SENTENCE = "我们预计公司2025-2026年EPS为1.2/1.5元。"


def report(broker="临江证券", date="2025-04-28", company="青岚科技", body=SENTENCE):
    return f"{company}（603921）\n{date}\n{broker}研究所\n{body}"


def opened(workspace, key="青岚科技"):
    read_new_documents(workspace)
    return reports_on(workspace, key)[0]


def rows(workspace, *names):
    return [
        tuple(row[name] for name in names) for row in csv_rows(exported(workspace, "forecasts-csv"))
    ]


def test_export_and_extract_agree_and_need_neither_review_nor_a_model(workspace, tmp_path):
    cover, (*_, body) = report(body="").split(), report().split("\n")
    path = tmp_path / "a.pdf"
    path.write_bytes(
        pdf(
            [(50, 700 - 40 * at, line) for at, line in enumerate([*cover, "盈利预测见后页。"])],
            [(50, 700, body)],
        )
    )
    add(workspace, path.name, path.read_bytes())
    stored = finsieve("export", "--format", "forecasts-csv", "-o", tmp_path / "stored.csv")
    finsieve("extract", path, "--format", "forecasts-csv", "-o", tmp_path / "read.csv")
    found = csv_rows(tmp_path / "stored.csv")
    assert found == csv_rows(tmp_path / "read.csv")
    assert list(found[0])[:11] == COLUMNS
    assert [found[1][name] for name in (*COLUMNS[1:], "status")] == [
        *("青岚科技", "EPS", "2026", "1.5", "CNY", "forecast", "临江证券", "2025-04-28", "2"),
        *(SENTENCE, "unchecked"),
    ]
    assert "whether anyone has checked it" in stored.stderr


def test_companies_follow_imports_and_deletions_under_any_spelling(workspace):
    add(workspace, "a.txt", report())
    add(workspace, "b.txt", report("蒼梧證券", company="青嵐科技"))
    add(workspace, "c.txt", "今日天气晴。")
    assert read_new_documents(workspace, seconds=0) == 3
    assert read_new_documents(workspace) == 0
    assert [(one.key, one.documents) for one in companies(workspace)] == [("青岚科技", 2)]
    delete_import(workspace, list_imports(workspace)[1])
    add(workspace, "d.txt", report(company="松澜电子"))
    read_new_documents(workspace)
    assert {(one.name, one.documents) for one in companies(workspace)} == {
        ("青岚科技", 1),
        ("松澜电子", 1),
    }


def test_text_that_the_first_release_stored_has_figures_and_boilerplate(tmp_path):
    text = f"预计青岚科技2025年EPS为1.2元。{DISCLAIMER}"
    cut = text.index(DISCLAIMER)
    with create_engine(
        f"sqlite:///{tmp_path / DATABASE}", poolclass=NullPool
    ).begin() as connection:
        upgrade(connection, "0002")
        connection.execute(insert(imports).values(name="a.txt", columns=[], finished=True))
        stored = {"fingerprint": "d1", "record_id": "1", "source": "a.txt", "columns": {}}
        connection.execute(insert(documents).values(import_id=1, text=text, **stored))
        for start, end in ((0, cut), (cut, len(text))):
            own = {"start": start, "end": end, "text": text[start:end], "text_hash": start}
            connection.execute(insert(passages).values(document_id=1, **own))
    upgraded = open_workspace(tmp_path)
    assert [one.metric for one in opened(upgraded).figures] == ["EPS"]
    with upgraded.reading() as connection:
        marked = select(passages.c.text).where(is_boilerplate(Task.EVENTS))
        assert connection.scalars(marked).all() == [DISCLAIMER]


def test_a_brokers_newest_report_stands_for_it(workspace):
    add(workspace, "new.txt", report(date="2025-05-06"))
    add(workspace, "old.txt", report())
    add(workspace, "other.txt", report("苍梧证券", date="2025-01-02"))
    read_new_documents(workspace)
    stated = [
        Stated(one.id, "", f) for one in reports_on(workspace, "青岚科技") for f in one.figures
    ]
    assert len(compared(stated)) == 3
    assert [line[:2] for line in compared(newest_only(stated))] == [
        ("临江证券", "2025-05-06"),
        ("苍梧证券", "2025-01-02"),
    ]


def test_correct_dismiss_and_put_back(workspace):
    add(workspace, "a.txt", report())
    seen = opened(workspace)
    with acting_as(Person("analyst@example.com")):
        correct(
            workspace,
            seen,
            seen.figures[0],
            {"value": "1.3万", "period": "1Q25", "metric": "revenue"},
        )
    rule_on(workspace, seen, seen.figures[1], Standing.DISMISSED)
    assert rows(workspace, "metric", "period", "value", "status", "decided_by") == [
        ("营收", "2025-Q1", "13000", "corrected", "analyst@example.com")
    ]
    with pytest.raises(FinSieveError, match="changed meanwhile"):
        rule_on(workspace, seen, seen.figures[0], Standing.DISMISSED)
    for at in (0, 1):
        seen = opened(workspace)
        rule_on(workspace, seen, seen.figures[at], Standing.UNCHECKED)
    assert rows(workspace, "value", "status") == [("1.2", "unchecked"), ("1.5", "unchecked")]


def test_a_corrected_company_moves_the_whole_document(workspace):
    add(workspace, "a.txt", report())
    seen = opened(workspace)
    correct(workspace, seen, seen.figures[0], {"company": "=松澜", "date": "2025/5/6"})
    assert rows(workspace, "company", "date") == [("'=松澜", "2025-05-06")] * 2
    assert [one.name for one in companies(workspace)] == ["=松澜"]


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"value": "1.2.3"}, "not a number"),
        ({"value": " "}, "needs a metric"),
        ({"period": "soon"}, "not a period"),
        ({"date": "01/02/2025"}, "not a date"),
    ],
)
def test_a_bad_correction_is_refused_and_changes_nothing(workspace, typed, fault):
    add(workspace, "a.txt", report())
    seen = opened(workspace)
    with pytest.raises(FinSieveError, match=fault):
        correct(workspace, seen, seen.figures[0], typed)
    assert opened(workspace).figures == seen.figures


def reviewed(workspace, body, suggested, change):
    """Review the last passage, in which the model took these numerals for claims."""
    add(workspace, "a.txt", report(body=body))
    state = states(workspace, Task.NUMERALS)[-1]
    labels = {
        span.of(state.text): Numeral(
            span.shifted(state.span.start), "money", span.of(state.text) in suggested, 0.9
        )
        for span in find_numerals(state.text)
    }
    version = active_versions(workspace)[Task.NUMERALS].id
    store_suggestions(
        workspace, Task.NUMERALS, version, {state.id: Suggested([*labels.values()], 0)}
    )
    for word, claim in change.items():
        labels[word] = None if claim is None else replace(labels[word], claim=claim)
    review(workspace, states(workspace, Task.NUMERALS)[-1], list(filter(None, labels.values())))
    return rows(workspace, "value", "kind", "status")


@pytest.mark.parametrize(
    ("body", "suggested", "change", "expected"),
    [
        (
            SENTENCE,
            ["1.2"],
            {},
            [("1.2", "forecast", "accepted"), ("1.5", "forecast", "unchecked")],
        ),
        (SENTENCE, ["1.2", "1.5"], {"1.2": False}, [("1.5", "forecast", "accepted")]),
        (SENTENCE, ["1.2", "1.5"], {"1.5": None}, [("1.2", "forecast", "accepted")]),
        ("我们预计2024年EPS为1.1元。", ["1.1"], {"1.1": False}, [("1.1", "actual", "corrected")]),
        ("我们预计如下。2024年EPS为1.1元。", [], {"1.1": True}, [("1.1", "forecast", "corrected")]),
        (
            "我们预计2025年电芯收入3亿元。",
            [],
            {"3": True},
            [("300000000", "forecast", "corrected")],
        ),
    ],
)
def test_corrections_of_numerals_count(workspace, body, suggested, change, expected):
    assert reviewed(workspace, body, suggested, change) == expected
