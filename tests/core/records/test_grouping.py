import time
from dataclasses import replace

import pytest

from core.documents import Passage
from core.labels import Choices, Stage, Status, Task
from core.records.record import records_of
from core.schema import starter_schema
from core.spans import Span
from tests.support.records import DEAL, DEAL_MENTIONS, document, mention, records, rows, table

ONE_DEAL = rows("收购 planned buyer=松澜电子 target=白鹭精密 proportion=100 money=600000000")


def test_three_sentences_of_one_deal_are_one_record():
    assert records(DEAL, *DEAL_MENTIONS) == ONE_DEAL
    (row,) = table(document(DEAL, *DEAL_MENTIONS))
    assert row["evidence"].split("\n") == [f"{one}。" for one in DEAL.split("。")[:3]]
    assert row["conflicts"] == ""


def test_a_text_given_as_one_passage_is_still_read_by_the_sentence():
    split = document(DEAL, *DEAL_MENTIONS)
    whole = Passage(Span(0, len(DEAL)), {Task.EVENTS: split.labelling(Task.EVENTS)})
    assert table(replace(split, passages=[whole])) == table(split)


@pytest.mark.parametrize(
    "price",
    [
        "交易对价为6亿元",
        "本次交易价格确定为人民币60,000万元",
        "交易總金額為6億元",
        "公司为此耗资6亿元",
    ],
)
def test_a_neighbour_fills_a_role(price):
    text = f"松澜电子拟收购白鹭精密100%股权。白鹭精密注册资本为2000万元。{price}。"
    assert records(text, "0 收购 sub-org=松澜电子 obj-org=白鹭精密") == ONE_DEAL


def test_a_price_for_each_share_is_no_amount():
    (row,) = records(
        "松澜电子拟收购白鹭精密。每股交易价格为12元。", "0 收购 sub-org=松澜电子 obj-org=白鹭精密"
    )
    assert "money" not in row


def test_a_headline_that_rounds_is_no_conflict_and_the_exact_figure_is_kept():
    text = DEAL.replace("60,000", "59,980")
    (row,) = table(document(text, *DEAL_MENTIONS))
    assert (row["money value"], row["conflicts"]) == ("599800000", "")


def test_figures_that_differ_are_flagged():
    (row,) = table(document(DEAL.replace("60,000", "65,000"), *DEAL_MENTIONS))
    assert (row["money value"], row["conflicts"]) == ("600000000", "money: 6亿元; 65,000万元")


@pytest.mark.parametrize(
    ("text", "mentions", "expected"),
    [
        (
            "松澜电子拟2亿元收购白鹭精密。同时，松澜电子拟3亿元收购云杉材料。白鹭精密的交易已完成交割。",
            [
                "0 收购 sub-org=松澜电子 obj-org=白鹭精密 money=2亿元",
                "1 收购 sub-org=松澜电子 obj-org=云杉材料 money=3亿元",
            ],
            [
                "收购 done buyer=松澜电子 target=白鹭精密 money=200000000",
                "收购 planned buyer=松澜电子 target=云杉材料 money=300000000",
            ],
        ),
        (
            "周启明质押300万股给海岳证券。次月周启明质押500万股给海岳证券。",
            ["0 质押 sub-per=周启明 number=300万股", "1 质押 sub-per=周启明 number=500万股"],
            [f"质押 done sub=周启明 obj=海岳证券 number={count}000000" for count in (3, 5)],
        ),
        (
            "松澜电子拟收购白鹭精密100%股权。松澜电子拟收购云杉材料100%股权。",
            [],
            [
                f"收购 planned buyer=松澜电子 target={name} proportion=100"
                for name in ("白鹭精密", "云杉材料")
            ],
        ),
        (
            "高远投资、启辰资本分别减持2%和3%。",
            ["0 减持 sub=高远投资 share-org=2%", "0 减持 sub=启辰资本 share-org=3%"],
            ["减持 done seller=高远投资 proportion=2", "减持 done seller=启辰资本 proportion=3"],
        ),
        (
            "高远投资向白鹭精密增资1亿元。松澜电子拟收购白鹭精密。",
            ["0 投资 trigger=增资 sub=高远投资 obj=白鹭精密", "1 收购 obj-org=白鹭精密"],
            [
                "投资 done buyer=高远投资 target=白鹭精密 money=100000000",
                "收购 planned buyer=松澜电子 target=白鹭精密",
            ],
        ),
    ],
)
def test_different_events_stay_apart(text, mentions, expected):
    assert records(text, *mentions) == rows(*expected)


def test_a_headline_may_name_the_filer_for_its_subsidiary():
    text = "雁屿医疗收购康汀诊断\n雁屿医疗公告，全资子公司雁屿健康拟收购康汀诊断51%股权。"
    found = records(text, "0 收购 sub-org=雁屿医疗 obj-org=康汀诊断")
    assert found == rows("收购 planned buyer=雁屿健康 target=康汀诊断 proportion=51")


def test_a_figure_that_two_sellers_share_counts_once():
    text = "高远投资、启辰资本合计减持3%。"
    mentions = (f"0 减持 sub={name} share-org=3%" for name in ("高远投资", "启辰资本"))
    (row,) = records(text, *mentions)
    assert (row["seller"], row["proportion"]) == ("高远投资; 启辰资本", "3")


def test_a_running_total_is_not_another_pledge():
    text = "周启明质押300万股给海岳证券。周启明累计质押4300万股。"
    found = records(
        text, "0 质押 sub-per=周启明 number=300万股", "1 质押 sub-per=周启明 number=4300万股"
    )
    assert found == rows("质押 done sub=周启明 obj=海岳证券 number=3000000")


def test_a_bare_trigger_is_a_row_only_once_a_person_has_kept_it():
    text = "行业内的收购日益频繁。"
    assert records(text, "0 收购") == []
    assert records(text, mention(text, "0 收购", status=Status.ACCEPTED)) == rows("收购 done")


TWO_NAMES = "松澜电子拟收购白鹭精密。松澜电子拟收购鹭岛厂。松澜电子收购鹭岛厂的事尚待批准。"


def chosen(*choices):
    spelled = [
        f"{at} 收购 sub-org=松澜电子 obj-org={name}"
        for at, name in enumerate(["白鹭精密", "鹭岛厂", "鹭岛厂"])
    ]
    events = [mention(TWO_NAMES, one, status=Status.ACCEPTED) for one in spelled]
    made = (replace(one, choices=choice) for one, choice in zip(events, choices, strict=True))
    return table(document(TWO_NAMES, *made))


def sentences(found):
    return [len(row["evidence"].split("\n")) for row in found]


def test_a_person_joins_and_splits_records():
    open_, first = Choices(), mention(TWO_NAMES, "0 收购").trigger
    assert sentences(chosen(open_, open_, open_)) == [1, 2]
    joined = chosen(open_, Choices(same_as=first), open_)
    assert sentences(joined) == [3]
    assert joined[0]["conflicts"] == "obj-org: 鹭岛厂; 白鹭精密"
    assert sentences(chosen(open_, open_, Choices(apart=True))) == [1, 1, 1]
    assert sentences(chosen(open_, open_, Choices(same_as=first, apart=True))) == [2, 1]


def test_a_deal_that_is_labelled_as_several_types_is_set_apart_whole():
    first, *others = (mention(DEAL, one, status=Status.ACCEPTED) for one in DEAL_MENTIONS)
    found = table(document(DEAL, replace(first, choices=Choices(apart=True)), *others))
    assert sentences(found) == [1, 2]


def test_accepting_a_suggestion_does_not_change_the_record_s_type():
    spelled = "1 股份股权转让 trigger=购买 target-company=白鹭精密 proportion=100%"
    assert (
        records(DEAL, DEAL_MENTIONS[0], mention(DEAL, spelled, status=Status.ACCEPTED)) == ONE_DEAL
    )


def test_a_join_survives_a_ring_and_the_loss_of_its_target():
    first, second = (mention(TWO_NAMES, f"{at} 收购").trigger for at in (0, 1))
    assert sentences(chosen(Choices(same_as=second), Choices(same_as=first), Choices())) == [3]
    gone = Choices(same_as=Span(4, 5))
    assert sentences(chosen(gone, gone, Choices())) == [3]


def test_a_chosen_stage_overrules_the_words():
    found = chosen(Choices(stage=Stage.ENDED), Choices(), Choices())
    assert [row["stage"] for row in found] == ["ended", "planned"]


def test_a_filing_that_repeats_its_deal_has_one_planned_record():
    text = (
        "松澜电子拟6亿元收购白鹭精密100%股权。"
        + "本次收购有利于公司发展。" * 68
        + "公司已就收购聘请律师。"
    )
    mentions = ["0 收购 sub-org=松澜电子 money=6亿元", *(f"{at} 收购" for at in range(1, 70))]
    assert records(text, *mentions) == ONE_DEAL


@pytest.mark.parametrize("deals", [1, 10_000])
def test_time_grows_with_a_filing_s_length_and_no_faster(deals):
    def seconds(count):
        names = (
            "".join("青岚云杉松澜雾峰砚川"[int(d)] for d in f"{at % deals:04}")
            for at in range(count)
        )
        long = document("".join(f"松澜电子拟收购{name}科技60%股权。" for name in names))
        began = time.process_time()
        assert len(records_of(long, starter_schema())) == min(deals, count)
        return time.process_time() - began

    assert seconds(1200) < 24 * seconds(150)  # it would be 64 times if it grew with the square
