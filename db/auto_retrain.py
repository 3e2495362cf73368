"""Retrain without a click once enough passages have been reviewed, if the user has asked for it."""

from sqlalchemy import func, select

from core.labels import Task
from db.decisions import Action
from db.jobs import last_training, request_training
from db.settings import load_settings
from db.tables import decisions
from db.workspace import Workspace


def retrain_if_due(workspace: Workspace) -> None:
    after = load_settings(workspace).retrain_after
    for task in Task if after else ():
        last = last_training(workspace, task)
        if last and last.is_open:
            continue
        since = select(func.count()).where(
            decisions.c.task == task, decisions.c.action == Action.REVIEW
        )
        with workspace.reading() as connection:
            count = connection.scalar(
                since.where(decisions.c.created_at > last.created_at) if last else since
            )
        if (count or 0) >= after:
            request_training(workspace, task)
