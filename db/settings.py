"""The workspace's settings."""

from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert, select

from db.tables import settings
from db.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Settings:
    language: str | None = None  # "zh" or "en"; None follows the browser
    currency: str | None = None  # the ISO code that a bare 元 stands for


def load_settings(workspace: Workspace) -> Settings:
    with workspace.reading() as connection:
        stored = {row.name: row.value for row in connection.execute(select(settings))}
    return Settings(**{name: stored[name] for name in asdict(Settings()) if name in stored})


def change_settings(workspace: Workspace, **changes: object) -> None:
    with workspace.writing() as connection:
        connection.execute(delete(settings).where(settings.c.name.in_(changes)))
        connection.execute(insert(settings), [{"name": n, "value": v} for n, v in changes.items()])
