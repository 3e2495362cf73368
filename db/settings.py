"""The workspace's settings."""

import re
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, insert, select

from core.messages import FinSieveError
from db.acting import acting, require_lead
from db.tables import settings
from db.workspace import Workspace

CURRENCIES = ("CNY", "TWD", "HKD", "SGD", "MOP")  # those that are written 元


@dataclass(frozen=True, kw_only=True)
class Settings:
    language: str | None = None  # "zh" or "en"; None follows the browser
    currency: str | None = None  # the ISO code that a bare 元 stands for
    retrain_after: int = 0  # decisions; 0 waits for a click
    double_review: int = 0  # the percentage of passages that two people review


def _stored_name(name: str) -> str:
    """In a team, each person has a language of their own."""
    email = acting().email if name == "language" else None
    return f"{name} of {email}" if email else name


def settings_in(connection: Connection) -> Settings:
    stored = {row.name: row.value for row in connection.execute(select(settings))}
    names = {name: _stored_name(name) for name in asdict(Settings())}
    return Settings(**{name: stored[key] for name, key in names.items() if key in stored})


def load_settings(workspace: Workspace) -> Settings:
    with workspace.reading() as connection:
        return settings_in(connection)


def change_settings(workspace: Workspace, **changes: object) -> None:
    if changes.keys() - {"language"}:
        require_lead()
    rows = [{"name": _stored_name(name), "value": value} for name, value in changes.items()]
    with workspace.writing() as connection:
        connection.execute(
            delete(settings).where(settings.c.name.in_([row["name"] for row in rows]))
        )
        connection.execute(insert(settings), rows)


def set_currency(workspace: Workspace, code: str | None) -> None:
    if code is not None and not re.fullmatch("[A-Za-z]{3}", code):
        raise FinSieveError("A currency is a three-letter code such as CNY, TWD or HKD.")
    change_settings(workspace, currency=code and code.upper())
