"""How long work reports to whoever waits for it."""

from collections.abc import Callable

from core.messages import Message

Progress = Callable[[Message, float, float], None]
"""Called with the stage, the amount done and the total. It may raise to cancel the work."""


def silent(stage: Message, done: float, total: float) -> None:
    """For work that nobody watches."""
