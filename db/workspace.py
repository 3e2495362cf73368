"""A workspace: one folder with the database or its address, the models, the caches and the logs."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError

from core.messages import FinSieveError, Message
from core.storage import DATABASE, LINK, MODELS
from db.archives import BACKUPS, INCOMING, Occasion, keep_backup
from db.databases import database_of
from db.link import models_of
from db.migrate import REVISIONS, revision_of, upgrade
from db.sqlite import is_damage


class DamagedWorkspaceError(FinSieveError):
    """The database file cannot be read. Only a restore helps."""


class Workspace:
    def __init__(self, folder: Path, *, back_up: bool = True) -> None:
        """Open the workspace in `folder`, making or migrating it if need be."""
        self.folder = folder.resolve()
        self.models = models_of(self.folder)
        self.cache = self.folder / "cache"
        self.logs = self.folder / "logs"
        self.backups = self.folder / BACKUPS
        self.incoming = self.folder / INCOMING
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for part in (self.folder / MODELS, self.cache, self.logs, self.backups, self.incoming):
                part.mkdir(exist_ok=True)
        except OSError as error:
            raise FinSieveError(
                "{folder} cannot be a workspace: {reason}.",
                folder=str(folder),
                reason=error.strerror,
            ) from error
        if not self.models.is_dir():
            raise FinSieveError(
                "The shared model folder {folder} is not there. Is it mounted?",
                folder=str(self.models),
            )
        self.database = database_of(self.folder)
        self.engine = self.database.engine
        self._writer = self.engine.execution_options(writes=True)
        with FileLock(self.folder / "open.lock"):
            revision = self._revision()
            if revision != REVISIONS[-1]:
                if revision and back_up:
                    keep_backup(self.folder, Occasion.UPGRADE)
                with self.database.migrating() as connection:
                    upgrade(connection)

    def _revision(self) -> str | None:
        try:
            with self.reading() as connection:
                return revision_of(connection)
        except DatabaseError as error:
            self.engine.dispose()
            if not is_damage(error):
                raise FinSieveError(
                    "{folder} cannot be a workspace: {reason}.",
                    folder=str(self.folder),
                    reason=str(error.orig),
                ) from error
            fault = Message(
                "The database in {folder} is damaged. Run `finsieve restore` with a backup, such"
                " as the newest in {backups}.",
                folder=str(self.folder),
                backups=str(self.backups),
            )
            raise DamagedWorkspaceError(fault.template, **fault.values) from error

    @property
    def places(self) -> list[str]:
        """The folder, and whatever lies outside it."""
        named = dict.fromkeys([str(self.folder), self.database.name, str(self.models)])
        return [one for one in named if Path(one).parent != self.folder]

    def reading(self) -> AbstractContextManager[Connection]:
        """One snapshot of the database. It blocks nobody."""
        return self.engine.begin()

    def writing(self) -> AbstractContextManager[Connection]:
        """One transaction at a time. Keep it short: a reviewer's save waits for it."""
        return self._writer.begin()

    def refuse_own_file(self, output: Path) -> None:
        """An export or a backup must not be written over the database, the sign-in or a model."""
        from core.team import TEAM_FILE  # with Pydantic, which most commands never load

        path = output.resolve()
        is_own = path.parent == self.folder and path.name.startswith((DATABASE, LINK, TEAM_FILE))
        if is_own or path.is_relative_to(self.models):
            raise FinSieveError(
                "{file} is part of the workspace. Choose another output.", file=str(output)
            )
