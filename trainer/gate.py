"""The promotion gate: which passages judge a new model, and what they say of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.folding import text_hash
from core.labels import Example
from core.models.manifest import ModelFolder
from core.models.predictor import Predictor
from core.progress import Progress
from core.scores import Scores, overall
from db.decisions import Action
from db.training_data import Labelled
from trainer.training import score_examples

_ONE_IN = 5
_MOST_HELD_OUT = 500
FEWEST_TO_JUDGE = 5


def split(labelled: Sequence[Labelled], trained: set[int]) -> tuple[list[Example], list[Example]]:
    """Training and held-out examples. A text's hash decides, so the split is stable."""
    hashed = [(text_hash(one.example.text), one) for one in labelled]
    eligible = {
        key
        for key, one in hashed
        if key % _ONE_IN == 0 and key not in trained and one.origin != Action.BULK
    }
    held = set(sorted(eligible)[:_MOST_HELD_OUT])
    training = [one.example for key, one in hashed if key not in held]
    return training, [
        one.example for key, one in hashed if key in held and one.origin != Action.BULK
    ]


@dataclass(frozen=True)
class Verdict:
    outcome: str  # "no worse", "worse" or "too few"
    held_out: int
    old: Scores
    new: Scores


def judge(
    active: ModelFolder, candidate: ModelFolder, held_out: Sequence[Example], progress: Progress
) -> Verdict:
    if len(held_out) < FEWEST_TO_JUDGE:
        return Verdict("too few", len(held_out), {}, {})
    task = candidate.manifest.task
    old, new = (
        score_examples(Predictor.load([model], progress), held_out) for model in (active, candidate)
    )
    outcome = "no worse" if overall(task, new) >= overall(task, old) else "worse"
    return Verdict(outcome, len(held_out), old, new)
