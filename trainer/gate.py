"""The promotion gate: what the held-out passages say of a new model."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from core.labels import Label, Task
from core.scores import breakdown, overall
from db.training_data import Evidence, Material
from trainer.scoring import score_labels

FEWEST_TO_JUDGE = 5
_FEWEST_IMPORTED_TO_OVERRULE = 20
_EXAMPLES = 5

Answers = Sequence[list[Label]]


class Outcome(StrEnum):
    NO_WORSE = "no worse"
    WORSE = "worse"
    UNDECIDED = "undecided"
    TOO_FEW = "too few"
    SUPERSEDED = "superseded"  # it was no worse than a model that is no longer active


def _gain(
    task: Task, held_out: Sequence[Material], old: Answers, new: Answers, rows: list[int]
) -> float:
    examples = [held_out[row].example for row in rows]
    before, after = (
        overall(task, score_labels(task, examples, [labels[row] for row in rows]))
        for labels in (old, new)
    )
    return after - before


def _outcome(task: Task, held_out: Sequence[Material], old: Answers, new: Answers) -> Outcome:
    """An accepted label is an old model's own output, on which a better model can only lose.

    So a loss is final only if it also shows where people wrote the labels themselves.
    """

    def rows_of(*kinds: Evidence) -> list[int]:
        return [row for row, one in enumerate(held_out) if one.evidence in kinds]

    if len(held_out) < FEWEST_TO_JUDGE:
        return Outcome.TOO_FEW
    if _gain(task, held_out, old, new, rows_of(*Evidence)) >= 0:
        return Outcome.NO_WORSE
    imported, written = rows_of(Evidence.IMPORTED), rows_of(Evidence.IMPORTED, Evidence.CORRECTED)
    if len(imported) >= _FEWEST_IMPORTED_TO_OVERRULE and all(
        _gain(task, held_out, old, new, rows) > 0 for rows in (imported, written)
    ):
        return Outcome.NO_WORSE
    # Corrections lean the other way: they are where the old model failed. So the user chooses.
    if len(written) < FEWEST_TO_JUDGE or _gain(task, held_out, old, new, written) >= 0:
        return Outcome.UNDECIDED
    return Outcome.WORSE


def judge(task: Task, held_out: Sequence[Material], old: Answers, new: Answers) -> dict[str, Any]:
    """The outcome and its grounds, as they are stored. Passages appear by id, without text."""
    report: dict[str, Any] = {
        "outcome": _outcome(task, held_out, old, new),
        "held_out": len(held_out),
    }
    if not held_out:
        return report
    examples = [one.example for one in held_out]
    for name, answers in (("old", old), ("new", new)):
        report[name] = score_labels(task, examples, answers)
        report[f"{name}_parts"] = breakdown(
            zip((e.labelling for e in examples), answers, strict=True)
        )

    def shown(row: int) -> dict[str, Any]:
        labelling = examples[row].labelling
        sides = {"gold": labelling.labels, "old": old[row], "new": new[row]}
        return {"passage_id": held_out[row].passage_id} | {
            side: [
                one.to_json() for one in labels if side == "gold" or one.kind in labelling.covers
            ]
            for side, labels in sides.items()
        }

    changed = (row for row in range(len(held_out)) if old[row] != new[row])
    gains = sorted((_gain(task, held_out, old, new, [row]), row) for row in changed)
    report["worse"] = [shown(row) for gain, row in gains[:_EXAMPLES] if gain < 0]
    report["better"] = [shown(row) for gain, row in gains[::-1][:_EXAMPLES] if gain > 0]
    return report
