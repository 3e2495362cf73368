"""`finsieve trainer`."""

import threading

from cli.options import WorkspaceOption, opened
from cli.terminal import say


def trainer(workspace: WorkspaceOption = None) -> None:
    """Run only the trainer, as on a GPU machine, until it is stopped."""
    from db.trainers import running_trainer
    from trainer.launch import supervise

    store = opened()
    if other := running_trainer(store):
        say(f"The trainer on {other.host} has the jobs. This one takes over when that stops.")
    say(f"Serving {store.database.name} until stopped. The log is {store.logs / 'trainer.log'}.")
    supervise(store, threading.Event())
