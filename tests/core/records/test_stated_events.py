import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.formats.ccks import ccks_record
from core.labels import Task
from core.schema import starter_schema
from tests.support.records import FORM, document, mention, records, rows, table

GUARANTEE = rows("担保 done sub=霧峰精機 obj=澄湖貿易 money=12000000")


@pytest.mark.parametrize(
    "text",
    [
        FORM,
        FORM.replace("\n", " / "),
        FORM.replace("\n", "\r\n").replace(":", "：").replace("(", "（").replace(")", "）"),
        "本公司背書保證\n1.被保證公司: 澄湖貿易\n2.限額(仟元): 90,000\n3.本次新增(仟元): 12,000",
        "本公司背書保證\n被保證公司:\n澄湖貿易\n本次新增(新台幣百萬元):12\n限額(仟元):90,000",
        "本公司背書保證\n被保證公司:澄湖貿易\n本次新增背書保證之金額:12,000(仟元)",
    ],
)
def test_a_form_states_its_event_in_the_unit_of_its_label(text):
    assert records(text, company="霧峰精機") == GUARANTEE


@pytest.mark.parametrize("separator", ["\n", " / "])
def test_a_model_s_reading_of_a_form_adds_no_row(separator):
    text = FORM.replace("\n", separator)
    at = int(separator == "\n")
    guesses = ["0 担保 trigger=保證", f"{at} 担保 trigger=被保證 obj-org=澄湖貿易 amount=90,000"]
    assert records(text, *guesses, company="霧峰精機") == GUARANTEE


def test_a_form_with_two_parties_states_two_events():
    second = "\n被保證公司:青嶼實業\n限額(仟元):90,000\n本次新增(仟元):3,000"
    expected = rows("担保 done sub=霧峰精機 obj=青嶼實業 money=3000000")
    assert records(FORM + second, company="霧峰精機") == GUARANTEE + expected


def test_each_row_of_a_table_is_an_event():
    text = "股东名称\t本次质押数量（万股）\t质权人\n川杉集团\t2,400\t海泽银行\n"
    text += "许静\t300\t岚江证券\n合计\t2,700\t-"
    assert records(text) == rows(
        "质押 done sub=川杉集团 obj=海泽银行 number=24000000",
        "质押 done sub=许静 obj=岚江证券 number=3000000",
    )


@pytest.mark.parametrize(
    "text",
    [
        "1.標的公司:不適用\n2.投資金額(仟元):不適用\n3.其他:無",
        "公司保证本公告内容真实、准确、完整。",
        "公司尚未与海岳集团签订正式合同。",
        "并购市场回暖，收购热情高涨。",
    ],
)
def test_empty_forms_and_boilerplate_state_nothing(text):
    assert document(text, company="霧峰精機").labelling(Task.EVENTS).labels == ()


def test_a_submission_holds_the_model_s_events_alone():
    text = "公司为子公司岳辰机械提供担保。海砚建设中标。"
    stored = document(text, "1 中标 sub=海砚建设")

    def types(**options):
        return [one["type"] for one in ccks_record(stored, starter_schema(), **options)["events"]]

    assert (types(submission=True), types()) == (["中标"], ["担保", "中标"])


PIECES = [
    *"。，:\n\t()%、§1甲𠮷 ",
    "公司",
    "收购",
    "质押给",
    "解除",
    "更正前",
    "更正后",
    "被保证公司:",
    "本次新增(仟元):",
    "白鹭精密",
    "60%股权",
    "3亿元",
    "300万股",
    "3月5日",
    "股东",
    "中标",
    "（以下简称“甲”）",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_table(pieces):
    text = f"松澜电子收购白鹭精密。{pieces}"
    deal = mention(text, "0 收购 sub-org=松澜电子 obj-org=白鹭精密")
    found = table(document(text, deal, date="2024-02-29"))
    assert found, json.dumps(text, ensure_ascii=False)
    assert all(line in text for row in found for line in row["evidence"].split("\n"))
