"""An analyst teaches five new event types, 50 passages a round, with a retrain after each.

The first model is trained from scratch on the source types alone and imported, so the workspace
never holds its data. Gold labels stand in for the analyst. Scores are on the dev files.
"""

import argparse
import json
import random
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.data import fewfc, fewfc_without_dev
from benchmarks.orders import ORDERS
from benchmarks.training import SCRATCH, event_run, side_by_side, train, typed_settings
from core.formats.source import Reading, Source
from core.labels import Task
from core.models.manifest import ModelFolder
from core.models.predictor import load_model
from core.progress import silent
from core.schema import starter_schema
from db import models
from db.importing import import_file
from db.model_files import import_model
from db.opening import open_workspace
from db.review import review
from trainer.recipes import recipe_named
from trainer.retraining import retrain
from trainer.scoring import score_examples

ROUND = 50
POOL = 1200


def source_model() -> ModelFolder:
    recipe = replace(recipe_named("quick", Task.EVENTS, warm=False), layers=4, epochs=6)
    run = event_run(recipe, fewfc_without_dev("train_base", "extra_base"))
    return train(run, SCRATCH / "source-model")


def measured(model: ModelFolder) -> dict[str, float]:
    loaded = load_model(model)
    new, source = (score_examples(loaded, fewfc(name)) for name in ("dev_trans", "dev_base"))
    return {"new_CCKS": new["CCKS"], "new_AC": new["AC"], "source_AC": source["AC"]}


def simulate(order: str, rounds: int, settings: dict[str, str], work: Path) -> list[dict[str, Any]]:
    unique = {one.text: one for one in fewfc_without_dev("train_trans", "extra_trans")}
    gold = {one.text: one.labelling for one in random.Random(0).sample([*unique.values()], POOL)}
    new_types, source = next(iter(gold.values())).covers, source_model()
    shutil.rmtree(work, ignore_errors=True)
    workspace = open_workspace(work)
    models.activate(workspace, import_model(workspace, source.path))
    lines = "\n".join(json.dumps({"id": str(n), "content": text}) for n, text in enumerate(gold))
    import_file(workspace, Source("pool.jsonl", lines.encode()), Reading(starter_schema()))

    points: list[dict[str, Any]] = [{"passages": 0, **measured(source)}]
    print(order, points[0], flush=True)
    for number in range(1, rounds + 1):
        for state in ORDERS[order](workspace, new_types, ROUND):
            review(workspace, state, gold[state.text].labels, covers=new_types)
        retrain(
            workspace,
            Task.EVENTS,
            folder=work / f"round-{number}",
            progress=silent,
            on_epoch=lambda point: None,
            recipe="quick",
            settings=settings,
            activate=True,
        )
        version = models.active_versions(workspace)[Task.EVENTS]
        points.append({"passages": number * ROUND, **measured(version.model)})
        print(order, points[-1], version.report["outcome"], version.report["data"], flush=True)
    return points


def record(arguments: argparse.Namespace, order: str) -> None:
    """Random order gets twice the rounds, to show whether it needs twice the passages."""
    rounds = arguments.rounds * (2 if order == "random" else 1)
    points = simulate(order, rounds, typed_settings(arguments), SCRATCH / f"analyst-{order}")
    (SCRATCH / f"analyst-{order}.json").write_text(json.dumps(points))


def plot(path: Path) -> None:
    """Draw the product's queue against random order."""
    import plotly.graph_objects as go

    from benchmarks.browsing import browser_page

    figure = go.Figure(layout={"template": "simple_white", "width": 720, "height": 380})
    for order in ("informative", "random"):
        points = json.loads((SCRATCH / f"analyst-{order}.json").read_text())
        for key, name in (("new_CCKS", "new types, CCKS F1"), ("source_AC", "source types, AC")):
            x, y = ([point[field] for point in points[1:]] for field in ("passages", key))
            dash = "dot" if order == "random" else "solid"
            colour = "#0b6e75" if key == "new_CCKS" else "#888888"
            figure.add_scatter(
                x=x, y=y, name=f"{order}: {name}", line={"dash": dash, "color": colour}
            )
    figure.update_layout(xaxis_title="passages reviewed", yaxis_title="F1", margin={"t": 20})
    with browser_page() as page:
        page.set_content(figure.to_html())
        page.locator(".plotly-graph-div").screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders", nargs="*", metavar="|".join(ORDERS))
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--plot", type=Path, metavar="PNG")
    arguments = parser.parse_args()
    if arguments.orders:
        source_model()
        side_by_side(partial(record, arguments), arguments.orders)
    if arguments.plot:
        plot(arguments.plot)


if __name__ == "__main__":
    main()
