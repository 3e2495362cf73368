"""Invented, labelled sentences that a tiny model can learn."""

import itertools
import json
import random

from core.labels import Argument, Event, Example, Labelling, Numeral, Task
from core.schema import starter_schema
from core.spans import Span

COMPANIES = [
    head + tail
    for head in ["青岚", "白鹭", "云杉", "松澜", "雾峰", "砚山"]
    for tail in ("科技", "精密")
]
ROLES = {
    "收购": ("sub-org", "obj-org", "money"),
    "中标": ("sub", "obj", "amount"),
    "担保": ("sub-org", "obj-org", "amount"),
}


def span_of(text, word):
    return Span(text.index(word), text.index(word) + len(word))


def event_example(actor, verb, other, amount):
    """`青岚科技收购白鹭精密，金额3亿元。`, checked for every type."""
    text = f"{actor}{verb}{other}，金额{amount}。"
    words = zip(ROLES[verb], (actor, other, amount), strict=True)
    arguments = tuple(Argument(role, span_of(text, word)) for role, word in words)
    event = Event(verb, span_of(text, verb), arguments)
    return Example(text, Labelling((event,), starter_schema().kinds(Task.EVENTS)))


def event_examples(count, *, verbs=("收购", "中标"), seed=0):
    """Distinct sentences with one event each."""
    amounts = [f"{number}亿元" for number in range(1, 30)]
    every = list(itertools.product(itertools.permutations(COMPANIES, 2), verbs, amounts))
    return [
        event_example(actor, verb, other, amount)
        for (actor, other), verb, amount in random.Random(seed).sample(every, count)
    ]


def quiet_examples():
    nothing = Labelling((), starter_schema().kinds(Task.EVENTS))
    return [
        Example(company + ending, nothing)
        for company in COMPANIES
        for ending in ("今日召开会议。", "去年营收5亿元。")
    ]


def numeral_examples(count, *, seed=0):
    """A year and an amount, which is a claim after 我们预计."""
    chance = random.Random(seed)
    examples = []
    for index in range(count):
        claim, year, amount = bool(index % 2), chance.randint(2015, 2029), chance.randint(300, 999)
        text = f"{'我们预计' * claim}{chance.choice(COMPANIES)}{year}年营收{amount}亿元。"
        numerals = (
            Numeral(span_of(text, str(year)), "date", False),
            Numeral(span_of(text, str(amount)), "money", claim),
        )
        examples.append(Example(text, Labelling(numerals, frozenset({Numeral.kind}))))
    return examples


def ccks_records(examples, *, labelled=True):
    records = []
    for index, example in enumerate(examples):
        records.append({"id": f"r{index}", "content": example.text})
        if labelled:
            records[-1]["events"] = [
                {
                    "type": event.type,
                    "mentions": [
                        {
                            "word": one.span.of(example.text),
                            "span": list(one.span),
                            "role": one.role,
                        }
                        for one in event.mentions
                    ],
                }
                for event in example.labelling.events
            ]
    return records


def finnum_rows(examples):
    return [
        {
            "text": example.text,
            "target_numeral": numeral.span.of(example.text),
            "offset": numeral.span.start,
            "claim": int(numeral.claim),
            "category": numeral.category,
        }
        for example in examples
        for numeral in example.labelling.numerals
    ]


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
