import pytest

from core.messages import FinSieveError
from db.event_types import load_schema
from db.exploring import Findings, Search
from db.filters import Filter
from db.indexing import catch_up
from db.schema_edits import retire_role, retire_type, save_role, save_type
from tests.support.sentences import event_examples
from tests.support.stored import csv_rows, exported
from tests.support.suggested import accept, suggested


def test_renaming_and_retiring_lose_no_label(workspace):
    accept(workspace, suggested(workspace, event_examples(2, verbs=("收购",)))[0])
    save_type(workspace, "收购", "并购", "M&A")
    save_role(workspace, "收购", "sub-org", "buyer")
    retire_role(workspace, "收购", "sub-org")
    for retired, listed in ((True, 1), (False, 2)):
        retire_type(workspace, "收购", retired=retired)
        catch_up(workspace, Filter().task)
        assert Findings(workspace, Search(Filter())).count() == listed
        (row,) = csv_rows(exported(workspace, "events-table"))
        assert row["event_type"] == "并购"
        assert row["sentence"].startswith(row["buyer"] + "收购")


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        (" ", "empty"),
        ("a\nb", "one line"),
        ("a\u2028b", "one line"),
        ("Trigger", "reserved"),
        ("numeral", "reserved"),
        ("event_id", "reserved"),
        ("长" * 41, "at most"),
    ],
)
def test_bad_names_are_refused(workspace, name, fault):
    before = load_schema(workspace)
    with pytest.raises(FinSieveError, match=fault):
        save_type(workspace, None, name)
    with pytest.raises(FinSieveError, match=fault):
        save_role(workspace, "收购", "money", name)
    assert load_schema(workspace) == before


def test_a_first_name_stays_taken_after_a_rename(workspace):
    save_type(workspace, "收购", "并购")
    for name in ("收购", "并购"):
        with pytest.raises(FinSieveError, match="taken"):
            save_type(workspace, None, name)
    with pytest.raises(FinSieveError, match="taken"):
        save_role(workspace, "收购", None, "Money")
    assert save_type(workspace, "收购", "收购").name == "收购"
