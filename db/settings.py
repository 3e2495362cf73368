"""The workspace's settings."""

import re
from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert, select

from core.messages import FinSieveError
from db.tables import settings
from db.workspace import Workspace

CURRENCIES = ("CNY", "TWD", "HKD", "SGD", "MOP")  # those that are written 元


@dataclass(frozen=True, kw_only=True)
class Settings:
    language: str | None = None  # "zh" or "en"; None follows the browser
    currency: str | None = None  # the ISO code that a bare 元 stands for
    retrain_after: int = 0  # decisions; 0 waits for a click


def load_settings(workspace: Workspace) -> Settings:
    with workspace.reading() as connection:
        stored = {row.name: row.value for row in connection.execute(select(settings))}
    return Settings(**{name: stored[name] for name in asdict(Settings()) if name in stored})


def change_settings(workspace: Workspace, **changes: object) -> None:
    with workspace.writing() as connection:
        connection.execute(delete(settings).where(settings.c.name.in_(changes)))
        connection.execute(insert(settings), [{"name": n, "value": v} for n, v in changes.items()])


def set_currency(workspace: Workspace, code: str | None) -> None:
    if code is not None and not re.fullmatch("[A-Za-z]{3}", code):
        raise FinSieveError("A currency is a three-letter code such as CNY, TWD or HKD.")
    change_settings(workspace, currency=code and code.upper())
