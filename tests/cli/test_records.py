"""From text to records with the event model that comes with FinSieve."""

from benchmarks.stories import Story, rows_by_story, tally, write_stories
from tests.support.records import DEAL, FORM, RELEASE, rows
from tests.support.running import finsieve
from tests.support.stored import csv_rows

GUARANTEE = rows("担保 done sub=霧峰精機 obj=澄湖貿易 money=12000000")
STORIES = [
    Story(
        DEAL, "", rows("收购 planned buyer=松澜电子 target=白鹭精密 proportion=100 money=600000000")
    ),
    Story(FORM, "霧峰精機", GUARANTEE),
    Story(FORM.replace("\n", " / "), "霧峰精機", GUARANTEE),
    Story(RELEASE, "", rows("质押 ended sub=栖霞投资 number=5000000")),
]


def test_extract_and_a_workspace_give_the_same_right_records(tmp_path):
    given, extracted, exported = (tmp_path / f"{name}.csv" for name in ("given", "one", "other"))
    write_stories(STORIES, given)
    finsieve("extract", given, "--format", "records-csv", "-o", extracted)
    for story, produced in zip(STORIES, rows_by_story(extracted, len(STORIES)), strict=True):
        assert tally(produced, story.rows) == {"expected": 1, "produced": 1, "found": 1}, produced
    assert csv_rows(extracted)[0]["evidence"].count("。") == 3

    finsieve("import", given)
    finsieve("suggest")
    finsieve("export", "--format", "records-csv", "--include", "all", "-o", exported)
    assert csv_rows(exported) == csv_rows(extracted)
