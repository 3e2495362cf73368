"""Refuse every request that no member of the team has signed, but for the sign-in page's own."""

import logging
from functools import lru_cache
from urllib.parse import quote, unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from core.messages import FinSieveError, Message
from core.team import Auth
from db.acting import NOBODY, Person, acting_as
from pages.parts.admission import (
    Identity,
    admitted,
    identity_in,
    members,
    sign_in_settings,
    sign_out,
)
from pages.parts.guard import HEALTH, refusal

_STREAM, _SIGN_OUT = "/_stcore/stream", "/auth/logout"
_OPEN = {"/", "/favicon.png", "/_stcore/host-config", "/auth/login", "/oauth2callback"}
_OPEN |= {HEALTH, _STREAM, _SIGN_OUT}
_STREAMLITS_SCRIPTS = "/static/"
_WANTED = "finsieve_wanted"  # a cookie: the link that was followed before signing in


@lru_cache(maxsize=1)
def _log_once(fault: str) -> None:
    logging.getLogger("finsieve").error(fault)


def _is_broken() -> bool:
    try:
        members()
    except FinSieveError as error:
        _log_once(str(error))
        return True
    return False


def _member(identity: Identity) -> Person | None:
    try:
        return admitted(identity)
    except FinSieveError:
        return None


def _to_sign_in(request: HTTPConnection) -> ASGIApp:
    if "text/html" not in request.headers.get("accept", ""):
        return refusal(request.scope, Message("Sign in to open this workspace."), 401)
    response = RedirectResponse("/", 303)
    if request.url.path.count("/") == 1:  # a page; a download would leave the provider's on screen
        link = f"{request.url.path}?{request.url.query}".removesuffix("?")
        response.set_cookie(_WANTED, quote(link, safe=""), max_age=900, httponly=True)
    return response


def _to_wanted_page(request: HTTPConnection, auth: Auth) -> ASGIApp:
    link = unquote(request.cookies[_WANTED]).lstrip("/")
    response = RedirectResponse(f"{auth.origin}/{link}", 303)
    response.delete_cookie(_WANTED)
    return response


def _with_secure_cookies(send: Send) -> Send:
    """Streamlit's would also be sent to the same host over plain HTTP."""

    async def sending(event: Event) -> None:
        if event["type"] == "http.response.start":
            event["headers"] = [
                (name, value + b"; Secure" if name.lower() == b"set-cookie" else value)
                for name, value in event.get("headers", ())
            ]
        await send(event)

    return sending


class MembersOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if _is_broken():
            closed = Message("FinSieve is closed until its sign-in is mended. Its log says how.")
            return await refusal(scope, closed, 503)(scope, receive, send)
        if (auth := sign_in_settings()) is None:
            return await self._app(scope, receive, send)
        if auth.redirect_uri.scheme == "https":
            send = _with_secure_cookies(send)
        request, path = HTTPConnection(scope), scope["path"]
        identity = identity_in(request.cookies, auth)
        if scope["type"] == "websocket" and path == _STREAM:
            return await self._stream(identity, scope, receive, send)
        if path == _SIGN_OUT and identity:
            sign_out(identity)
        person, answer = _member(identity), self._app
        if not (person or path in _OPEN or path.startswith(_STREAMLITS_SCRIPTS)):
            answer = _to_sign_in(request)
        elif person and path == "/" and _WANTED in request.cookies:
            answer = _to_wanted_page(request, auth)
        with acting_as(person or NOBODY):
            return await answer(scope, receive, send)

    async def _stream(self, identity: Identity, scope: Scope, receive: Receive, send: Send) -> None:
        """A page's fragments and callbacks run without app.py, so each message is checked here."""
        let_in = bool(_member(identity))
        if not let_in:
            # The third entry would resume a session, with the dialogs that were open in it.
            headers, name = MutableHeaders(scope=scope), "sec-websocket-protocol"
            headers[name] = ",".join(headers.get(name, "").split(",")[:2])

        async def while_unchanged() -> Event:
            event = await receive()
            unchanged = not _is_broken() and bool(_member(identity)) == let_in
            if unchanged or event["type"] != "websocket.receive":
                return event
            await send({"type": "websocket.close", "code": 1008})
            return {"type": "websocket.disconnect", "code": 1008}

        await self._app(scope, while_unchanged, send)
