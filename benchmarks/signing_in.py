"""A real OIDC provider on loopback, and a visitor who uses the app as a browser would."""

import json
import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from flask import Flask, Response
from oidc_provider_mock import run_server_in_thread
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Origin, Subprotocol

from core.team import TEAM_FILE

_PATIENCE = 120  # seconds


def _without_outside_files(response: Response) -> Response:
    """The provider's pages link to a style sheet on the internet."""
    response.headers["Content-Security-Policy"] = "default-src 'none'"
    return response


@contextmanager
def provider() -> Iterator[str]:
    """Yields its address. It signs in whoever types a name."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with run_server_in_thread(require_nonce=True) as server:
        assert isinstance(server.app, Flask)
        server.app.after_request(_without_outside_files)
        yield f"http://localhost:{server.server_port}"


def enrol(issuer: str, email: str, *, verified: bool = True) -> None:
    claims = {"email": email, "email_verified": verified}
    httpx.put(f"{issuer}/users/{email}", json=claims, trust_env=False).raise_for_status()


def write_team(
    folder: Path, address: str, issuer: str, leads: Sequence[str], analysts: Sequence[str]
) -> None:
    (folder / TEAM_FILE).write_text(
        f"""
        [auth]
        redirect_uri = "{address}/oauth2callback"
        cookie_secret = "{secrets.token_hex(32)}"
        client_id = "finsieve"
        client_secret = "{secrets.token_hex(16)}"
        server_metadata_url = "{issuer}/.well-known/openid-configuration"

        [members]
        leads = {json.dumps(list(leads))}
        analysts = {json.dumps(list(analysts))}
        """
    )


class Tab:
    """A page's websocket. `sent` is everything that the server sent for the last run."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._page, self.sent = socket, "", b""
        self._messages: list[ForwardMsg] = []

    def _run(self, clicked: str | None = None) -> "Tab":
        request = BackMsg()
        request.rerun_script.page_name = self._page
        if clicked:
            request.rerun_script.widget_states.widgets.add(id=clicked, trigger_value=True)
        self._socket.send(request.SerializeToString())
        self.sent, self._messages = b"", []
        while True:
            received = self._socket.recv(_PATIENCE)
            assert isinstance(received, bytes)
            self.sent += received
            self._messages.append(last := ForwardMsg.FromString(received))
            again = last.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if last.HasField("script_finished") and not again:
                return self

    def open(self, page: str) -> "Tab":
        self._page = page
        return self._run()

    def click(self, label: str) -> "Tab":
        """Whether or not the button is disabled."""
        buttons = (one.delta.new_element.button for one in self._messages)
        return self._run(next(one.id for one in buttons if one.label == label))

    def shows(self, text: str) -> bool:
        return text.encode() in self.sent

    @property
    def pages(self) -> list[str]:
        return [page.url_pathname for one in self._messages for page in one.navigation.app_pages]

    @property
    def redirect(self) -> str:
        return next(filter(None, (one.auth_redirect.url for one in self._messages)))


class Visitor:
    """One browser's cookies."""

    def __init__(self, address: str) -> None:
        self.address, self.email = address, ""
        self.http = httpx.Client(base_url=address, timeout=_PATIENCE, trust_env=False)

    @contextmanager
    def tab(self) -> Iterator[Tab]:
        self.http.get("/_stcore/health")  # sets the token that the websocket must show
        cookies = self.http.cookies
        with connect(
            self.address.replace("http", "ws", 1) + "/_stcore/stream",
            origin=Origin(self.address),
            subprotocols=[Subprotocol("streamlit"), Subprotocol(cookies["_streamlit_xsrf"])],
            additional_headers={"Cookie": "; ".join(map("=".join, cookies.items()))},
            max_size=None,
            proxy=None,
        ) as socket:
            yield Tab(socket)

    def sign_in(self, email: str) -> "Visitor":
        with self.tab() as tab:
            login = tab.open("").click("Sign in").redirect
        form = self.http.get(login).headers["location"]
        self.http.post(form, data={"sub": email}, follow_redirects=True).raise_for_status()
        self.email = email
        return self

    def ask(self, route: str, **question: Any) -> httpx.Response:
        """One of the editor's routes."""
        return self.http.post(
            f"/finsieve/review/{route}", json={"reviewer": self.email or None, **question}
        )
