"""The editor's own routes. A key press must not wait for a Streamlit rerun."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from core.labels import Task
from core.messages import FinSieveError, Message
from db import jobs, queues
from db.acting import acting
from db.filters import Filter
from db.history import history
from db.holds import hand_out
from db.review import StaleDecisionError
from db.sent_decisions import RowId, SentDecision, SentEvent, SentNumeral, SentRevert, apply_sent
from db.settings import load_settings
from db.states import PassageState
from db.surroundings import open_passage, surroundings
from pages.parts.language import in_language
from pages.parts.passage_views import passage_views, reading_view, step_view
from pages.parts.record_views import record_views
from pages.parts.session import current_workspace

EDITOR_FILES = Path(__file__).parent.parent / "editor"
_SOURCES = b"".join(path.read_bytes() for path in sorted(EDITOR_FILES.glob("*.js")))
# Named by content, so that no browser keeps an old module after an upgrade.
EDITOR_ADDRESS = f"/finsieve/editor/{hashlib.sha256(_SOURCES).hexdigest()[:12]}"
_AHEAD = 20
_MALFORMED = Message("The server could not read what this page sent. Reload the page.")

Json = dict[str, Any]


class Asked(BaseModel):
    language: str = "en"
    reviewer: str | None = None  # who opened the tab


class AskedQueue(Asked):
    filter: Json
    queue: queues.Queue
    tab: Annotated[str, Field(pattern=r"^[0-9a-z-]{0,64}$")] = ""
    exclude: Annotated[list[RowId], Field(max_length=10_000)] = []

    def chosen(self) -> Filter:
        try:
            return Filter.from_json(self.filter)
        except (KeyError, TypeError, ValueError) as error:
            raise FinSieveError(_MALFORMED.template) from error


class AskedPassage(Asked):
    task: Task
    passage: RowId
    numerals: list[SentNumeral] = []


class AskedRecords(Asked):
    passage: RowId
    labels: Annotated[list[SentEvent], Field(max_length=200)]
    covers: frozenset[str]


class AskedSave(Asked):
    decisions: list[Json]  # read one by one, so that a bad one holds up no other


class _Sent(BaseModel):
    decision: SentDecision | SentRevert


def _views(states: Sequence[PassageState]) -> list[Json]:
    return passage_views(current_workspace(), surroundings(current_workspace(), states))


def _next(asked: AskedQueue) -> Json:
    workspace = current_workspace()
    # Asked first: a job that ends between the two questions must not pass for an empty queue.
    suggesting = any(job.kind == jobs.Kind.SUGGEST for job in jobs.open_jobs(workspace))
    states = hand_out(
        workspace, asked.chosen(), asked.queue, tab=asked.tab, limit=_AHEAD, busy=asked.exclude
    )
    return {"passages": _views(states), "suggesting": suggesting}


def _remaining(asked: AskedQueue) -> Json:
    return {"remaining": queues.remaining(current_workspace(), asked.chosen(), asked.queue)}


def _passage(asked: AskedPassage) -> Json:
    shown = open_passage(current_workspace(), asked.task, asked.passage)
    return {"passage": passage_views(current_workspace(), [shown])[0]}


def _readings(asked: AskedPassage) -> Json:
    shown = open_passage(current_workspace(), asked.task, asked.passage)
    currency = load_settings(current_workspace()).currency
    return {"readings": [reading_view(shown, one.label(), currency) for one in asked.numerals]}


def _records(asked: AskedRecords) -> Json:
    return {"records": record_views(current_workspace(), asked.passage, asked.labels, asked.covers)}


def _history(asked: AskedPassage) -> Json:
    shown = open_passage(current_workspace(), asked.task, asked.passage)
    steps = history(current_workspace(), asked.task, asked.passage)
    return {"steps": [step_view(step, shown.document) for step in steps]}


def _outcome(decision: Json, language: str) -> Json:
    state, fault = None, None
    try:
        state = apply_sent(
            current_workspace(), _Sent.model_validate({"decision": decision}).decision
        )
    except ValidationError:
        fault = _MALFORMED
    except StaleDecisionError as error:
        state, fault = error.newer, error.message
    except FinSieveError as error:
        fault = error.message
    return {
        "passage": next(iter(_views([state])), None) if state else None,
        "fault": in_language(fault, language) if fault else None,
    }


def _save(asked: AskedSave) -> Json:
    return {"outcomes": [_outcome(one, asked.language) for one in asked.decisions]}


Question = TypeVar("Question", bound=Asked)


def _route(name: str, question: type[Question], answer: Callable[[Question], Json]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            asked = question.model_validate_json(await request.body())
        except ValidationError:
            return JSONResponse({"fault": str(_MALFORMED)}, 400)
        if asked.reviewer != acting().email:  # someone else has since signed in to that browser
            return Response(status_code=401)
        try:
            return JSONResponse(await run_in_threadpool(answer, asked))
        except FinSieveError as error:
            return JSONResponse({"fault": in_language(error.message, asked.language)}, 400)

    return Route(f"/finsieve/review/{name}", endpoint, methods=["POST"])


REVIEW_ROUTES: list[BaseRoute] = [
    _route("next", AskedQueue, _next),
    _route("remaining", AskedQueue, _remaining),
    _route("passage", AskedPassage, _passage),
    _route("readings", AskedPassage, _readings),
    _route("records", AskedRecords, _records),
    _route("history", AskedPassage, _history),
    _route("save", AskedSave, _save),
    Mount(EDITOR_ADDRESS, StaticFiles(directory=EDITOR_FILES)),
]
