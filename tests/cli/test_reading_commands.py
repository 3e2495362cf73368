import pytest

from core.formats.source import Reading, Source
from db.event_types import load_schema
from db.importing import import_file
from tests.core.formats.files import pdf
from tests.support.running import finsieve
from tests.support.stored import csv_rows, exported, json_records, states

SENTENCE = "青岚科技收购白鹭精密，金额3亿元。"


def test_one_bad_file_in_a_folder_is_reported_and_the_others_go_in(workspace, tmp_path):
    folder = tmp_path / "filings"
    (folder / "三月").mkdir(parents=True)
    for name, content in {
        "a-scan.pdf": pdf([]),
        ".DS_Store": b"\0",
        "~$draft.docx": b"\0",
        "n.txt": "甲收购乙".encode(),
        "n.ann": "T1\t收购 1 3\t收购\n".encode(),
        "三月/b.txt": SENTENCE.encode("gbk"),
    }.items():
        (folder / name).write_bytes(content)
    done = finsieve("import", folder, status=1)
    assert "a-scan.pdf has no text" in done.stderr
    assert "draft" not in done.stderr
    assert "三月/b.txt: 1 new" in done.stdout
    assert [len(one.decided.labels) for one in states(workspace)] == [1, 0]
    assert "already stored" in finsieve("import", folder / "三月", folder / "n.ann").stdout
    assert len(states(workspace)) == 2


def test_extract_takes_the_same_choices_and_returns_other_columns(workspace, tmp_path):
    table, output = tmp_path / "news.csv", tmp_path / "out.csv"
    table.write_text(f"序;头;身;代码\nn1;快讯;{SENTENCE};000001\n", encoding="gbk")
    options = [
        "--text-column",
        "头",
        "--text-column",
        "身",
        "--id-column",
        "序",
        "--encoding",
        "gbk",
    ]
    done = finsieve("extract", table, tmp_path / "gone.txt", *options, "-o", output, status=1)
    assert "gone.txt cannot be read" in done.stderr
    row = csv_rows(output)[0]
    assert (row["id"], row["代码"], row["sentence"]) == ("n1", "000001", SENTENCE)


@pytest.mark.parametrize("name", ["856243.pdf", "14671262.html", "t187ap04_O.csv", "db_news.xlsx"])
def test_real_filings_go_from_import_to_export_and_back(workspace, real_data, name):
    reading = Reading(load_schema(workspace))
    first = import_file(workspace, Source.at(real_data / "filings" / name), reading)
    path = exported(workspace, "ccks", with_suggestions=True)
    assert len(json_records(path)) == first.documents
    assert first.passages > 200
    again = import_file(workspace, Source("again.jsonl", path.read_bytes()), reading)
    assert (again.documents, again.labelled) == (0, 0)
