"""Who a sign-in stands for, by the team's list as it is at this moment."""

import hashlib
import json
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.auth_util import get_cookie_with_chunks
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from core.messages import FinSieveError
from core.storage import default_workspace
from core.team import MOST_SIGN_IN_HOURS, Auth, Members, read_team, team_to_serve
from db.acting import NOBODY, OWNER, Person

Identity = Mapping[str, Any]  # the claims of the provider's ID token; empty if signed out


@cache
def sign_in_settings() -> Auth | None:
    """Those with which the server started. None for a single analyst."""
    team = team_to_serve(default_workspace(), st.get_option("server.address"))
    return team.auth if team else None


def members() -> Members | None:
    """Raises if team.toml has since been broken, added, removed, or given another provider."""
    team = read_team(default_workspace())
    if (team and team.auth) != sign_in_settings():
        raise FinSieveError("The sign-in settings have changed. Start FinSieve again.")
    return team.members if team else None


def identity_in(cookies: Mapping[str, str], auth: Auth) -> Identity:
    """Streamlit reads its cookie only for a page's websocket, and has no public call for it."""

    def part(name: str) -> bytes | None:
        return decode_signed_value(auth.cookie_secret, name, cookies.get(name, "").encode())

    stored = json.loads(get_cookie_with_chunks(part, USER_COOKIE_NAME) or "{}")
    return stored if stored.get("origin") == auth.origin else {}


def _sign_out_mark(identity: Identity) -> Path:
    sign_in = json.dumps([identity.get(claim) for claim in ("sub", "iat", "nonce")])
    return default_workspace() / "signed-out" / hashlib.sha256(sign_in.encode()).hexdigest()


def sign_out(identity: Identity) -> None:
    """Streamlit only deletes the cookie, which leaves other tabs and any copy of it signed in."""
    mark = _sign_out_mark(identity)
    mark.parent.mkdir(exist_ok=True)
    mark.touch()
    for old in mark.parent.iterdir():
        if time.time() - old.stat().st_mtime > MOST_SIGN_IN_HOURS * 3600:
            old.unlink()


def admitted(identity: Identity) -> Person:
    """Raises with the reason if this sign-in lets nobody in."""
    listed = members()
    if listed is None:
        return OWNER
    if not identity.get("is_logged_in") or _sign_out_mark(identity).exists():
        raise FinSieveError("Sign in to open this workspace.")
    if time.time() - identity.get("iat", 0) > listed.sign_in_hours * 3600:
        raise FinSieveError("Your sign-in has expired.")
    email = str(identity.get("email") or "")
    email = email.lower() if email.isascii() else email  # lower() makes a k of the Kelvin sign
    verified = identity.get("email_verified", listed.provider_verifies_emails)
    if not email or verified not in (True, "true"):
        raise FinSieveError("Your sign-in provider has not verified your e-mail address.")
    if email not in listed.leads | listed.analysts:
        raise FinSieveError("{email} is not on this team. Ask a lead to add you.", email=email)
    return Person(email, lead=email in listed.leads)


def person_at_page() -> Person:
    """A thread that is neither a page's nor a route's, such as the upkeep's, is no lead."""
    return admitted(st.user.to_dict()) if get_script_run_ctx(suppress_warning=True) else NOBODY
