"""List numbers, ticker quotes and disclaimers stay out of the queues unless they are asked for."""

import pytest

from core.boilerplate import is_boilerplate
from core.labels import Numeral, Task
from core.numerals.finder import find_numerals
from db.bulk import preview
from db.filters import Filter
from db.models import active_versions
from db.queues import Queue, next_passages, remaining
from db.suggestions import Suggested, store_suggestions
from tests.support.stored import add, states

BODY = "公司2025年营收增长12%，" + "经营稳健，" * 40 + "订单饱满。"
ROUTINE = ["1.事实发生日:不适用", "青岚科技(33.40, -0.12, -0.36%)今日公告。", "收盘价(元) 33.40"]
CLOSING = ["投资评级说明", "买入：分析师预期涨幅在15%以上。", "本报告仅供客户使用。"]


@pytest.mark.parametrize(
    ("text", "routine"),
    [
        ("（3）本次交易不构成关联交易。", True),
        ("青岚科技（603921.SH）发布公告。", True),
        ("证券代码：603921", True),
        ("执业证书：S0600522030001", True),
        ("本报告不构成对任何人的投资建议，2025年版权所有。", True),
        ("3.交易金额:1,200万元", False),
        ("青岚科技（603921.SH）涨5%。", False),
        ("股价上涨至33元，创历史新高。", False),
    ],
)
def test_a_passage_with_any_real_figure_is_kept(text, routine):
    assert is_boilerplate(Task.NUMERALS, text, 0, len(text)) == routine


def test_a_disclaimers_heading_in_a_margin_hides_no_forecast():
    text = f"{BODY}\n免责声明\n本报告由分析师撰写。\n我们预计2025年净利润为3亿元。"
    assert not is_boilerplate(Task.NUMERALS, text, text.index("我们"), len(text))


@pytest.mark.parametrize("queue", [Queue.INFORMATIVE, Queue.CONFIDENT, Queue.DOCUMENT])
def test_queues_and_bulk_accept_take_boilerplate_only_on_request(workspace, queue):
    add(workspace, "a.txt", "\n".join([BODY, *ROUTINE, *CLOSING]))
    for task, version in active_versions(workspace).items():
        suggested = {}
        for one in states(workspace):
            spans = find_numerals(one.text) if task is Task.NUMERALS else []
            labels = [Numeral(span.shifted(one.span.start), "money", False, 0.9) for span in spans]
            suggested[one.id] = Suggested(labels, 0.1)
        store_suggestions(workspace, task, version.id, suggested)

    def offered(task, **asked):
        narrowed = Filter.from_json(Filter(task, **asked).to_json())
        found = {one.text for one in next_passages(workspace, narrowed, queue, limit=20)}
        assert remaining(workspace, narrowed, queue) == len(found)
        return found

    assert offered(Task.NUMERALS) == {BODY}
    assert offered(Task.NUMERALS, boilerplate=True) == {BODY, *ROUTINE, CLOSING[1]}
    assert offered(Task.EVENTS) == {BODY, *ROUTINE}
    assert offered(Task.EVENTS, boilerplate=True) == {BODY, *ROUTINE, *CLOSING}
    assert len(preview(workspace, Filter(Task.NUMERALS), 0.5).versions) == 1
