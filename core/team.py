"""A workspace's team.toml: the sign-in provider, and who may come in."""

import tomllib
from functools import lru_cache
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, HttpUrl, StringConstraints, ValidationError, field_validator

from core.messages import FinSieveError

TEAM_FILE = "team.toml"
MOST_SIGN_IN_HOURS = 30 * 24  # for which Streamlit's cookie lasts

Email = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^\s*[^@\s]+@[^@\s]+\s*$")
]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address((host or "").strip("[]")).is_loopback
    except ValueError:
        return False


class Auth(BaseModel, extra="allow"):
    """Streamlit's `[auth]` section, which is handed on to it."""

    redirect_uri: HttpUrl
    cookie_secret: Annotated[str, Field(min_length=32)]
    client_id: Annotated[str, Field(min_length=1)]
    client_secret: Annotated[str, Field(min_length=1)]
    server_metadata_url: HttpUrl

    @field_validator("redirect_uri", "server_metadata_url")
    @classmethod
    def _is_private(cls, url: HttpUrl) -> HttpUrl:
        if url.scheme != "https" and not is_loopback(url.host):
            raise ValueError("it must begin with https://")
        return url

    @field_validator("redirect_uri")
    @classmethod
    def _is_callback(cls, url: HttpUrl) -> HttpUrl:
        if url.path != "/oauth2callback" or url.query or url.fragment:
            raise ValueError("it must be the app's host followed by /oauth2callback")
        return url

    @property
    def origin(self) -> str:
        """The address at which the team opens the app."""
        return str(self.redirect_uri).removesuffix("/oauth2callback")


class Members(BaseModel, extra="forbid"):
    leads: Annotated[frozenset[Email], Field(min_length=1)]
    analysts: frozenset[Email] = frozenset()
    sign_in_hours: Annotated[float, Field(gt=0, le=MOST_SIGN_IN_HOURS)] = 24
    provider_verifies_emails: bool = False  # for one that does not say so in its tokens


class Team(BaseModel, extra="forbid"):
    auth: Auth
    members: Members


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> Team:
    return Team.model_validate(tomllib.loads(content.decode("utf-8-sig")))


def read_team(folder: Path) -> Team | None:
    """None only if there is no such file. One that is unusable must never mean "no sign-in"."""
    path = folder / TEAM_FILE
    try:
        return _parsed(path.read_bytes()) if path.is_symlink() or path.exists() else None
    except ValidationError as error:
        # Not the error's own text, which quotes the secrets.
        reason = "; ".join(
            f"{'.'.join(map(str, one['loc']))}: {one['msg'].removeprefix('Value error, ')}"
            for one in error.errors()
        )
    except (OSError, ValueError) as error:
        reason = str(error)
    raise FinSieveError("Sign-in cannot use {file}: {reason}", file=str(path), reason=reason)


def team_to_serve(folder: Path, host: str | None) -> Team | None:
    """Raises unless it is safe to serve the workspace on `host`."""
    team = read_team(folder)
    if team is None and not is_loopback(host):
        raise FinSieveError(
            "Serving on {host} would show the workspace to other machines, so it needs sign-in."
            " Set that up in {file} (see docs/team.md), or serve on 127.0.0.1.",
            host=host or "0.0.0.0",
            file=str(folder / TEAM_FILE),
        )
    if team and not (find_spec("authlib") and find_spec("httpx")):
        raise FinSieveError('Sign-in needs more packages. Run in the clone: pip install ".[team]"')
    return team
