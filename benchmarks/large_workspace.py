"""Build a large workspace of invented text, with made-up suggestions and a share reviewed.

python -m benchmarks.large_workspace FOLDER [PASSAGES]
"""

import random
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import insert

from core.folding import text_hash
from core.labels import Argument, Event, Label, Labelling, Numeral, Status, Task
from core.schema import starter_schema
from core.spans import Span
from db.decisions import Action, Decision, append_decisions
from db.models import active_versions
from db.opening import open_workspace
from db.suggestions import Suggested, store_suggestions
from db.tables import documents, imports, passages
from db.workspace import Workspace

_PER_DOCUMENT = 10
_BATCH = 2000
_REVIEWED = 0.1
_HEADS = "青白云松雾砚澜岚鹭杉峰川泽岳星河辰海森锦"
_TRADES = ("科技", "精密", "能源", "医药", "置业", "物流", "材料", "电气")
_OPENINGS = ("", "公告显示，", "据悉，", "经董事会审议，", "记者获悉，", "为优化产业布局，")
_ENDINGS = ("", "，交易尚需股东大会批准", "，资金来源为自有资金", "，后续进展将另行披露")
# Braces hold a role's key, or the trigger.
_EVENTS = {
    "收购": "{date}，{sub-org}拟以{money}{trigger}{obj-org}{proportion}股权",
    "中标": "{sub}于{date}{trigger}{obj}的改造项目，金额{amount}",
    "担保": "{sub-org}为{obj-org}的借款提供{trigger}，额度不超过{amount}",
    "投资": "{date}，{sub}向{obj}{trigger}{money}",
    "质押": "{sub-org}将所持{number}{trigger}给{obj-org}，占其持股的{proportion}",
    "减持": "{sub}于{date}{trigger}{obj}股份，占总股本的{share-org}",
    "起诉": "{sub-org}因合同纠纷{trigger}{obj-org}",
}
_OTHERS = (
    "我们预计{sub}{year}营收{money}，同比增长{proportion}",
    "我们预估{sub}{year}净利润为{money}",
    "{sub}{year}毛利率为{proportion}",
    "{sub}将继续加强内部控制，并与{obj}保持沟通",
    "{sub}的管理层认为行业需求正在回暖",
)
_SLOT = re.compile(r"\{(.+?)\}")
_FIGURE = re.compile(r"\d+(?:\.\d+)?(?=(.))")
_CATEGORIES = dict.fromkeys("年月日", "date") | {"%": "relative"}


def _company(chance: random.Random) -> str:
    return "".join(chance.sample(_HEADS, 2)) + chance.choice(_TRADES)


def _filling(slot: str, kind: str, chance: random.Random) -> str:
    match slot:
        case "trigger":
            return kind
        case "year":
            return f"{chance.randint(2024, 2028)}年"
        case "date":
            return (
                f"{chance.randint(2022, 2026)}年{chance.randint(1, 12)}月{chance.randint(1, 28)}日"
            )
        case "money" | "amount":
            unit = chance.choice(("万元", "万元", "亿元", "万美元", "万港元"))
            return f"{chance.randint(10, 9999) / 10}{unit}"
        case "number":
            return f"{chance.randint(100, 9000)}万股"
        case "proportion" | "share-org":
            return f"{chance.randint(10, 600) / 10}%"
    return _company(chance)


def _sentence(chance: random.Random, start: int) -> tuple[str, dict[Task, list[Label]]]:
    kind = chance.choice(list(_EVENTS)) if chance.random() < 0.6 else ""
    template = _EVENTS[kind] + chance.choice(_ENDINGS) if kind else chance.choice(_OTHERS)
    text, spans = chance.choice(_OPENINGS), {}
    for index, part in enumerate(_SLOT.split(template + "。")):
        word = _filling(part, kind, chance) if index % 2 else part
        if index % 2:
            spans[part] = Span(len(text), len(text) + len(word)).shifted(start)
        text += word
    events: list[Label] = []
    if kind:
        trigger, sure = spans.pop("trigger"), round(chance.betavariate(4, 1), 3)
        arguments = tuple(Argument(role, span, sure) for role, span in spans.items())
        events.append(Event(kind, trigger, arguments, sure))
    numerals: list[Label] = []
    for match in _FIGURE.finditer(text):
        category = _CATEGORIES.get(match[1], "money")
        claim, sure = "我们" in text and category != "date", round(chance.betavariate(9, 1), 3)
        numerals.append(Numeral(Span(*match.span()).shifted(start), category, claim, sure))
    return text, {Task.EVENTS: events, Task.NUMERALS: numerals}


def _review(
    passage_id: int, task: Task, version_id: int, labels: list[Label], chance: random.Random
) -> Decision:
    kept = [one for one in labels if chance.random() < (one.confidence or 0)]
    accepted = tuple(replace(one, status=Status.ACCEPTED) for one in kept)
    return Decision(
        passage_id=passage_id,
        action=Action.REVIEW,
        origin=Action.REVIEW,
        labelling=Labelling(accepted, starter_schema().kinds(task)),
        previous_id=None,
        model_version_id=version_id,
        offered=len(labels),
        accepted=len(kept),
    )


def _store_text(
    workspace: Workspace, import_id: int, ids: range, chance: random.Random
) -> dict[int, dict[Task, list[Label]]]:
    document_rows: list[dict[str, Any]] = []
    passage_rows, labels = [], {}
    for first in ids[::_PER_DOCUMENT]:
        whole = ""
        for passage_id in range(first, min(first + _PER_DOCUMENT, ids.stop)):
            text, labels[passage_id] = _sentence(chance, len(whole))
            place = {"start": len(whole), "end": len(whole) + len(text), "document_id": first}
            passage_rows.append(
                place | {"id": passage_id, "text": text, "text_hash": text_hash(text)}
            )
            whole += text
        document_rows.append(
            {
                "id": first,
                "import_id": import_id,
                "fingerprint": f"invented-{first}",
                "record_id": f"n{first}",
                "source": f"news-{chance.randint(1, 20):02}.csv",
                "company": _company(chance),
                "date": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
                "columns": {"行业": chance.choice(_TRADES)},
                "text": whole,
            }
        )
    with workspace.writing() as connection:
        connection.execute(insert(documents), document_rows)
        connection.execute(insert(passages), passage_rows)
    return labels


def build(folder: Path, passages: int) -> Workspace:
    """`folder` must hold no text yet. The suggestions stand under its active models."""
    workspace, chance = open_workspace(folder), random.Random(0)
    with workspace.writing() as connection:
        adding = insert(imports).values(name="invented", columns=["行业"], finished=True)
        import_id = connection.execute(adding.returning(imports.c.id)).scalar_one()
    versions = active_versions(workspace)
    for first in range(1, passages + 1, _BATCH):
        ids = range(first, min(first + _BATCH, passages + 1))
        labels = _store_text(workspace, import_id, ids, chance)
        for task, version in versions.items():
            suggested = {}
            for passage_id in ids:
                own = labels[passage_id][task]
                doubts = (1 - (one.confidence or 0) for one in own)
                suggested[passage_id] = Suggested(own, max(doubts, default=chance.random() / 10))
            store_suggestions(workspace, task, version.id, suggested)
            reviewed = chance.sample(ids, round(len(ids) * _REVIEWED))
            made = [_review(one, task, version.id, labels[one][task], chance) for one in reviewed]
            with workspace.writing() as connection:
                append_decisions(connection, task, made)
    return workspace


if __name__ == "__main__":
    build(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100_000)
