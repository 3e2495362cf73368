"""Where the trainer runs. It leaves word, since a page can ask neither torch nor its machine."""

import socket
from typing import NamedTuple

from sqlalchemy import Column, Table, Text, delete, insert, select

from db.tables import metadata
from db.workspace import Workspace

# One row, which is true for as long as its writer holds the trainer's lock.
trainers = Table("trainers", metadata, Column("host", Text, primary_key=True), Column("card", Text))


class Trainer(NamedTuple):
    host: str
    card: str | None  # its graphics card

    @property
    def device(self) -> str:
        """With the machine's name, unless that is this one."""
        device = self.card or "CPU"
        return device if self.host == socket.gethostname() else f"{device} ({self.host})"


def announce_trainer(workspace: Workspace, card: str | None) -> None:
    with workspace.writing() as connection:
        connection.execute(delete(trainers))
        connection.execute(insert(trainers).values(host=socket.gethostname(), card=card))


def last_trainer(workspace: Workspace) -> Trainer | None:
    with workspace.reading() as connection:
        row = connection.execute(select(trainers)).first()
    return Trainer(*row) if row else None


def running_trainer(workspace: Workspace) -> Trainer | None:
    return last_trainer(workspace) if workspace.database.has_trainer() else None


def trainer_card(workspace: Workspace) -> str | None:
    """The running trainer's graphics card, or else that of the last one."""
    trainer = last_trainer(workspace)
    return trainer.card if trainer else None
