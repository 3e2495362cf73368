"""Keep other web sites, open in the analyst's browser, away from the app."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_LOOPBACK = {"127.0.0.1", "localhost", "::1"}


def _is_own(headers: Headers) -> bool:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        # A site can point its own name at 127.0.0.1, and would then count as the same origin.
        rebound = urlsplit(f"//{host}").hostname not in _LOOPBACK
        foreign = origin is not None and urlsplit(origin).netloc != host
    except ValueError:
        return False
    return not foreign and not (rebound and st.get_option("server.address") in _LOOPBACK)


class OwnPagesOnly:
    """Streamlit's own origin check would ask a public service for this machine's address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await PlainTextResponse("FinSieve answers only its own pages.", 403)(
                scope, receive, send
            )
