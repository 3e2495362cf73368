"""Keep other web sites, open in the analyst's browser, away from the app."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.messages import Message
from core.team import is_loopback
from pages.parts.admission import sign_in_settings
from pages.parts.language import in_language

HEALTH = "/_stcore/health"


def refusal(scope: Scope, message: Message, status: int) -> ASGIApp:
    if scope["type"] == "websocket":
        return WebSocketClose(code=1008)
    code = Headers(scope=scope).get("accept-language", "")[:2]
    return PlainTextResponse(in_language(message, code), status, {"Cache-Control": "no-store"})


def _is_local(scope: Scope, host: str, origin: str | None) -> bool:
    try:
        # A site can point its own name at 127.0.0.1, and would then count as the same origin.
        local = is_loopback(urlsplit(f"//{host}").hostname) and is_loopback(scope["server"][0])
        return local and (origin is None or urlsplit(origin).netloc == host)
    except ValueError:
        return False


def _objection(scope: Scope) -> Message | None:
    headers, auth = Headers(scope=scope), sign_in_settings()
    host, origin = headers.get("host", ""), headers.get("origin")
    if auth is None:
        local = _is_local(scope, host, origin)
        return None if local else Message("FinSieve answers only its own pages.")
    own = host.lower() == urlsplit(auth.origin).netloc and origin in (None, auth.origin)
    if own or (scope["path"] == HEALTH and _is_local(scope, host, origin)):
        return None
    return Message(
        "FinSieve answers only its own pages, at {address}. A proxy must pass the Host header on.",
        address=auth.origin,
    )


class OwnPagesOnly:
    """Streamlit's own origin check would ask a public service for this machine's address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        objection = None if scope["type"] == "lifespan" else _objection(scope)
        await (refusal(scope, objection, 403) if objection else self._app)(scope, receive, send)
