"""The file that ties a workspace's folder to a PostgreSQL database, and perhaps to shared models.

It is a file and not an option, so that no command can use the wrong database by omission.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from core.messages import FinSieveError
from core.storage import LINK, MODELS, write_faults_named, written_whole

_SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")


@dataclass(frozen=True)
class Link:
    url: URL = field(repr=False)
    models: Path | None = None  # None for the workspace's own folder

    def save(self, folder: Path) -> None:
        stored = {
            "database": self.url.render_as_string(hide_password=False),
            "models": self.models and str(self.models),
        }
        with write_faults_named(folder / LINK), written_whole(folder / LINK) as draft:
            draft.touch(mode=0o600)
            draft.write_text(json.dumps(stored, indent=1), encoding="utf-8")


def parse_url(text: str) -> URL:
    """The fault quotes none of the text, since any part of it may be the password."""
    fault = FinSieveError(
        "A database URL has the form postgresql://USER:PASSWORD@HOST:PORT/NAME. In the user and"
        " the password, write @ as %40."
    )
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise fault from None
    if url.drivername not in _SCHEMES or text.count("@") > 1:
        raise fault
    return url


def read_link(folder: Path) -> Link | None:
    """None for a workspace on SQLite."""
    try:
        stored = json.loads((folder / LINK).read_bytes())
        models = stored.get("models")
        return Link(parse_url(stored["database"]), folder / models if models else None)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError, FinSieveError):
        raise FinSieveError(
            "{file} cannot be read. Run `finsieve database connect` to write it anew.",
            file=str(folder / LINK),
        ) from None


def models_of(folder: Path) -> Path:
    link = read_link(folder)
    return link.models if link and link.models else folder / MODELS
