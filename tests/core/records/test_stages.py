import pytest

from core.labels import Status
from core.records.stages import stage_of
from core.spans import Span
from tests.support.records import RELEASE, document, mention, records, rows, table


@pytest.mark.parametrize(
    ("text", "spelled", "stage"),
    [
        ("甲公司拟发行股份，购买乙公司。", "收购 trigger=购买", "planned"),
        ("甲公司計劃年底前完成對乙公司的收購。", "收购 trigger=收購", "planned"),
        ("网传甲公司将清仓减持。", "减持", "planned"),
        ("甲公司被列为中标候选人。", "中标", "planned"),
        ("甲公司与乙公司签署协议，转让其股份。", "股份股权转让 trigger=转让", "planned"),
        ("甲公司已完成对乙公司的收购。", "收购", "done"),
        ("甲公司质押300万股。", "质押", "done"),
        ("甲公司并未停止收购乙公司股份，已收购5%。", "收购 trigger=已收购", "done"),
        ("甲公司否认收购乙公司。", "收购", "denied"),
        ("甲公司暂无减持计划。", "减持", "denied"),
        ("併購乙公司的報導純屬臆測。", "收购 trigger=併購", "denied"),
        ("甲公司未中标该项目。", "中标", "denied"),
        ("甲公司决定终止收购乙公司。", "收购", "ended"),
        ("甲公司办理了解除质押手续。", "质押", "ended"),
        ("甲公司解押300万股。", "质押 trigger=解押", "ended"),
        ("甲公司将质押给乙银行的股份提前购回。", "质押", "ended"),
        ("甲公司撤回对乙公司的起诉。", "起诉", "ended"),
        ("甲公司起诉乙公司，要求解除合同。", "起诉", "done"),
        ("质押期限至办理解除质押为止。", "质押", "done"),
    ],
)
def test_the_stage_of_a_mention(text, spelled, stage):
    assert stage_of(text, Span(0, len(text)), mention(text, f"0 {spelled}")) == stage


RELEASED = "0 质押 sub-org=栖霞投资 number=500万股"
PROMISED = "0 股份股权转让 trigger=转让 sub-org=栖霞投资 target-company=云杉股份 number=500万股"


@pytest.mark.parametrize("status", [Status.SUGGESTED, Status.ACCEPTED])
def test_a_release_ends_a_pledge_and_a_promise_is_no_transfer(status):
    mentions = (mention(RELEASE, one, status=status) for one in (RELEASED, PROMISED))
    assert records(RELEASE, *mentions) == rows("质押 ended sub=栖霞投资 number=5000000")


@pytest.mark.parametrize(
    "clause",
    [
        "承诺六个月内不以任何方式转让",
        "不得转让",
        "不会对外转让",
        "如果转让",
        "有权转让",
        "不存在转让",
    ],
)
def test_what_is_promised_away_or_supposed_is_no_record(clause):
    assert records(f"栖霞投资{clause}云杉股份500万股。", PROMISED) == []


def test_an_event_that_a_person_added_is_never_dropped():
    text = "栖霞投资不得转让云杉股份500万股。"
    assert [
        row["stage"] for row in records(text, mention(text, PROMISED, status=Status.ADDED))
    ] == ["denied"]


def test_a_pledge_and_its_release_are_one_record_and_pledging_again_is_another():
    text = "2023年1月5日，周启明将300万股质押给海岳证券。2024年1月8日，上述300万股解除质押。"
    text += "同日，周启明将300万股再质押给锦辰信托。"
    found = records(
        text,
        "0 质押 sub-per=周启明 number=300万股 obj-org=海岳证券 date=2023年1月5日",
        "1 质押 number=300万股 date=2024年1月8日",
        "2 质押 sub-per=周启明 number=300万股 obj-org=锦辰信托",
    )
    assert found == rows(
        "质押 ended sub=周启明 obj=海岳证券 number=3000000 date=2024-01-08",
        "质押 done sub=周启明 obj=锦辰信托 number=3000000",
    )


@pytest.mark.parametrize(
    ("sequel", "stage"),
    [
        ("上述传闻不属实", "denied"),
        ("董事会决定终止本次交易", "ended"),
        ("标的股权已完成过户", "done"),
        ("交易预计年底完成交割", "planned"),
        ("本次交易存在被终止的风险", "planned"),
    ],
)
def test_a_later_sentence_settles_the_stage(sequel, stage):
    (row,) = records(
        f"松澜电子拟收购白鹭精密。{sequel}。", "0 收购 sub-org=松澜电子 obj-org=白鹭精密"
    )
    assert row["stage"] == stage


def test_a_correction_in_the_same_document_gives_the_value():
    text = "海砚建设中标大桥项目，中标金额8.9亿元。上文有误，金额应为0.89亿元。"
    (row,) = table(document(text, "0 中标 sub=海砚建设 amount=8.9亿元"))
    assert (row["amount value"], row["conflicts"]) == ("89000000", "amount: 0.89亿元; 8.9亿元")
    assert row["corrected_by"] == row["record_id"]


def pledge(name, holder, shares, *, heading="", **options):
    text = f"{heading}股东{holder}将{shares}万股质押给川海证券。"
    return document(text, id=name, **{"company": "白岚生物"} | options)


@pytest.mark.parametrize("order", [1, -1])
def test_a_later_correction_is_flagged_against_the_record_that_it_corrects(order):
    documents = [
        pledge("first", "郑明轩", 800, date="2024-03-06"),
        pledge("other-holder", "许静", 800, date="2024-03-07"),
        pledge("other-filer", "郑明轩", 800, date="2024-03-07", company="青河传媒"),
        pledge("fix", "郑明轩", 880, date="2024-03-08", heading="更正公告\n"),
    ]
    flags = {
        row["id"]: (row["corrects"], row["corrected_by"]) for row in table(*documents[::order])
    }
    assert flags == {
        "first": ("", "fix-1"),
        "other-holder": ("", ""),
        "other-filer": ("", ""),
        "fix": ("first-1", ""),
    }


def test_a_correction_of_what_is_not_here_says_so():
    (row,) = table(pledge("fix", "郑明轩", 880, 主旨="更正本公司股東設質公告"))
    assert row["corrects"] == "an earlier announcement"
