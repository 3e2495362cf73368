"""Bring a database to this release's tables."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from core.messages import FinSieveError

_FOLDER = Path(__file__).parent / "migrations"
# A migration's file name begins with its revision, so an up-to-date start need not load Alembic.
REVISIONS = sorted(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))
_ONE_AT_A_TIME = threading.Lock()  # Alembic keeps the running migration in a global


def revision_of(connection: Connection) -> str | None:
    """The database's revision, or None for an empty one. One from a newer release is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in REVISIONS:
        raise FinSieveError(
            "This workspace was saved by a newer FinSieve (format {found}; this release reads up"
            " to {known}). Upgrade FinSieve. Nothing was changed.",
            found=revision,
            known=REVISIONS[-1],
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    with _ONE_AT_A_TIME:
        command.upgrade(settings, revision)
