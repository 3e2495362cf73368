import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.documents import Document, Passage
from core.formats.brat import write_brat
from core.formats.ccks import ccks_lines
from core.formats.doccano import doccano_lines
from core.formats.finnum import finnum_lines
from core.labels import CATEGORIES, Argument, Event, Labelling, Numeral, Status, Task
from core.messages import FinSieveError
from core.schema import starter_schema
from core.spans import Span
from tests.core.formats.files import passages, read, refusal, zipped
from tests.support.sentences import json_lines
from tests.support.stored import add, states

SCHEMA = starter_schema()
TEXT = "公告\r\n甲公司收购乙公司。"
EVENT = Event("收购", Span(7, 9), (Argument("sub-org", Span(4, 7)),))
TRIGGER = {"word": "收购", "span": [7, 9], "role": "trigger"}
BUYER = {"word": "甲公司", "span": [4, 7], "role": "sub-org"}
ROW = {"text": "营收5亿元", "target_numeral": "5", "offset": 2, "claim": 1, "category": "money"}


def record(*mentions, **fields):
    event = {"type": "收购", "mentions": mentions or [TRIGGER, BUYER]}
    return {"id": "a1", "content": TEXT, "events": [event], **fields}


def labelling(name, content, task=Task.EVENTS, **options):
    return read(name, content, **options)[0].labelling(task)


def test_a_competition_record_is_one_passage_as_given():
    given = json_lines([{"id": 7, "content": " 甲。\n乙。 "}])
    assert passages(read("a.json", given)) == [" 甲。\n乙。 "]


def test_casee_spelling():
    event = {"type": "收购", "trigger": TRIGGER, "args": {"sub-org": [BUYER]}}
    assert labelling("a.json", json_lines([record(events=[event])])).labels == (EVENT,)


def test_coverage_is_the_file_s_types_unless_stated():
    plain, stated = json_lines([record()]), json_lines([record(covers=["收购", "担保"])])
    assert labelling("a.json", plain) == Labelling((EVENT,), frozenset({"收购"}))
    assert labelling("a.json", plain, covers=("收购", "质押")).covers == {"收购", "质押"}
    assert labelling("a.json", stated).covers == {"收购", "担保"}


def test_an_open_suggestion_is_neither_a_label_nor_a_negative():
    suggested = record(id="s")
    suggested["events"][0]["status"] = "suggested"
    records = [suggested, record(id="u", status="unreviewed", covers=["收购"]), record()]
    found = read("a.jsonl", json_lines(records))
    assert [one.labelling(Task.EVENTS) for one in found[:2]] == [Labelling()] * 2
    row = {**ROW, "claim": None, "category": None, "prediction": 1, "category_prediction": "money"}
    rows = json.dumps([row | {"status": "suggested"}])
    assert labelling("a.json", rows, Task.NUMERALS) == Labelling()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"id": "b", "content": "甲"', "not valid JSON"),
        ("[1]", "Expected an object"),
        (json.dumps(record(TRIGGER | {"span": [7, 99]})), "outside the text"),
        (json.dumps(record(TRIGGER | {"word": "减持"})), "holds '收购', not '减持'"),
        ('{"id": "b", "content": "涨停\\ud83d"}', "half of a character"),
        (json.dumps(record(BUYER)), "exactly one trigger"),
        (json.dumps(record(TRIGGER, BUYER | {"role": "买方"})), "--extend-schema"),
        ('{"id": "first", "content": "乙"}', "“first” is on an earlier record"),
    ],
)
def test_a_bad_line_is_named_and_nothing_goes_in(workspace, line, said):
    content = json_lines([record(id="first")]) + f"\n{line}\n" + json_lines([record(id="last")])
    with pytest.raises(FinSieveError, match=f"^a.jsonl, line 3: .*{said}"):
        add(workspace, "a.jsonl", content)
    assert states(workspace) == []


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"offset": 3}, "Offset 3"),
        ({"category": "cash"}, "Unknown category"),
        ({"claim": 2}, "A claim"),
    ],
)
def test_a_bad_finnum_row_is_named(change, said):
    assert refusal("a.json", json.dumps([ROW, ROW | change])).startswith(f"a.json, row 2: {said}")


def doccano_record(label="收购"):
    entities = [
        {"id": 5, "label": "ORG", "start_offset": 4, "end_offset": 7},
        {"id": 6, "label": label, "start_offset": 7, "end_offset": 9},
    ]
    relations = [{"id": 1, "from_id": 6, "to_id": 5, "type": "sub-org"}]
    return {"id": 1, "text": TEXT, "entities": entities, "relations": relations, "Comments": []}


def test_doccano_as_it_exports():
    assert labelling("a.jsonl", json_lines([doccano_record()])).labels == (EVENT,)
    new = json_lines([doccano_record("并购")])
    assert "--extend-schema" in refusal("a.jsonl", new)
    assert labelling("a.jsonl", new, extend_schema=True).labels == (replace(EVENT, type="并购"),)
    only_names = json_lines([doccano_record("ORG") | {"relations": []}])
    assert "no entity is labelled with an event type" in refusal("a.jsonl", only_names)


def test_an_event_added_elsewhere_to_an_unreviewed_export_is_a_label():
    exported = doccano_record() | {"status": "unreviewed", "covers": [], "event_statuses": []}
    assert labelling("a.jsonl", json_lines([exported])) == Labelling((EVENT,))


@pytest.mark.parametrize("link", ["E1\t收购:T2 sub-org:T1", "R1\tsub-org Arg1:T2 Arg2:T1"])
def test_brat_as_it_saves(link):
    lines = f"T1\tORG 4 7\t甲公司\r\nT2\t收购 7 9\t收购\r\n{link}\r\n#1\tAnnotatorNotes T1\t注\r\n"
    assert labelling("a.zip", zipped({"n.txt": TEXT, "n.ann": lines})).labels == (EVENT,)
    moved = zipped({"n.txt": TEXT, "n.ann": lines.replace("7 9", "6 8")})
    assert refusal("a.zip", moved).startswith("n.ann, line 2: The span [6, 8] holds")
    assert "needs its .txt" in refusal("a.zip", zipped({"n.ann": lines}))


UTF8 = {"encoding": "utf-8"}  # a few random characters are too little to detect it from
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1) | st.text(
    '甲🚀𠮷 \r\n\t\u2028\ufeff\u200c\ue456"\\', min_size=1
)


def spans(text):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
    return ends.map(lambda pair: Span(*sorted(pair)))


@st.composite
def documents(draw):
    text, kind = draw(TEXTS), draw(st.sampled_from(SCHEMA.types))
    arguments = st.builds(Argument, st.sampled_from(list(kind.by_key)[:2]), spans(text))
    event = st.builds(
        Event,
        st.just(kind.key),
        spans(text),
        st.lists(arguments, max_size=4).map(tuple),
        status=st.sampled_from(Status),
    )
    covers = draw(st.sampled_from([frozenset(), frozenset({kind.key})]))
    given = Labelling(tuple(draw(st.lists(event, max_size=3))), covers)
    passage = Passage(Span(0, len(text)), {Task.EVENTS: given}, draw(st.none() | st.just(3)))
    return Document(draw(TEXTS), text, "", [passage], {"备注": draw(TEXTS)})


@pytest.mark.parametrize("kind", ["ccks", "doccano", "brat"])
@settings(max_examples=80)
@given(document=documents())
def test_export_then_import_keeps_decisions_and_drops_suggestions(kind, document, tmp_path_factory):
    if kind == "brat":
        path = tmp_path_factory.getbasetemp() / "brat.zip"
        write_brat([document], SCHEMA, path)
        assert "[events]" in zipfile.Path(path, "annotation.conf").read_text("utf-8")
        (back,) = read("a.zip", path.read_bytes())
    elif kind == "ccks":
        lines = ccks_lines([document], SCHEMA, submission=False)
        (back,) = read("a.jsonl", "".join(lines), **UTF8)
    else:
        (back,) = read("a.jsonl", "".join(doccano_lines([document], SCHEMA)), **UTF8)
    before, after = document.labelling(Task.EVENTS), back.labelling(Task.EVENTS)
    decided = [(one, one.status) for one in before.labels if one.status is not Status.SUGGESTED]
    assert [(one, one.status) for one in after.labels] == decided
    assert (back.id, back.text, back.columns) == (document.id, document.text, document.columns)
    assert (after.covers, back.passages[0].page) == (before.covers, document.passages[0].page)


@settings(max_examples=60)
@given(TEXTS, TEXTS, st.sampled_from(CATEGORIES), st.booleans())
def test_finnum_round_trip(before, after, category, claim):
    row = {"text": f"{before}3.5{after}", "target_numeral": "3.5", "offset": len(before)}
    first = read("a.json", json.dumps([row | {"claim": int(claim), "category": category}]))
    assert read("a.json", "".join(finnum_lines(first, submission=False)), **UTF8) == first
    span = Span(len(before), len(before) + 3)
    assert first[0].labelling(Task.NUMERALS).labels == (Numeral(span, category, claim),)
