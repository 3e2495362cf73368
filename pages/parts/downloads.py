"""Exports are written when the link is followed, so a download holds the newest decisions.

Streamlit's own download button knows a large file by its length and three samples, and can serve
an old one after a small edit.
"""

import json
import tempfile
from datetime import date
from pathlib import Path
from urllib.parse import urlencode

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from core.formats.writing import format_named
from core.labels import Stage, Task
from core.messages import FinSieveError
from db.exploring import Search
from db.exporting import export
from db.filters import Filter
from db.search_export import export_search
from pages.parts.language import in_language, language
from pages.parts.session import current_workspace

_PATH = "/finsieve/export"


def export_address(format_name: str, *, include: str, task: Task | None = None) -> str:
    """`include` is accepted, all or submission."""
    query = {"format": format_name, "include": include, "task": task, "language": language()}
    return f"{_PATH}?{urlencode({name: value for name, value in query.items() if value})}"


def search_address(format_name: str, search: Search) -> str:
    stored = search.filter.to_json() | {"company": search.company, "decided": search.decided}
    stored["stage"] = search.stage
    query = {"format": format_name, "search": json.dumps(stored), "language": language()}
    return f"{_PATH}?{urlencode(query)}"


def _search(encoded: str) -> Search:
    try:
        stored = json.loads(encoded)
        stage = Stage(stored["stage"]) if stored.get("stage") else None
        return Search(Filter.from_json(stored), str(stored["company"]), stored["decided"], stage)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise FinSieveError("This link is damaged. Export again from Explore.") from error


def _download(request: Request) -> Response:
    query, workspace = request.query_params, current_workspace()
    format_name, include = query.get("format", ""), query.get("include")
    folder = tempfile.TemporaryDirectory(prefix="export-", dir=workspace.cache)
    try:
        name = f"finsieve-{format_name}-{date.today()}{format_named(format_name).suffix}"
        if "search" in query:
            export_search(
                workspace, _search(query["search"]), format_name, Path(folder.name) / name
            )
        else:
            export(
                workspace,
                format_name,
                Path(folder.name) / name,
                with_suggestions=include == "all",
                submission=include == "submission",
                task=Task(query["task"]) if query.get("task") in list(Task) else None,
            )
    except FinSieveError as error:
        folder.cleanup()
        return PlainTextResponse(in_language(error.message, query.get("language", "")), 400)
    return FileResponse(
        Path(folder.name) / name,
        filename=name,
        headers={"Cache-Control": "no-store"},
        background=BackgroundTask(folder.cleanup),
    )


DOWNLOAD_ROUTES = [Route(_PATH, _download)]
