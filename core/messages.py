"""What the product says to its user, as template and values, so that a page can translate it."""

from collections.abc import Callable
from typing import Any


class Message:
    """An English `str.format` template and its values, which may be messages themselves."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str] = str) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.template).format(**values)

    def __str__(self) -> str:
        return self.render()

    def to_json(self) -> dict[str, Any]:
        values = {
            name: value.to_json() if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return {"template": self.template, "values": values}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Message":
        values = {
            name: Message.from_json(value) if isinstance(value, dict) else value
            for name, value in stored["values"].items()
        }
        return Message(stored["template"], **values)


class FinSieveError(Exception):
    """A fault that the user can mend. It is shown as one line, without a traceback."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))

    def at(self, place: Message | str) -> "FinSieveError":
        """The same fault, led by the file, line or row where it was found."""
        return FinSieveError("{place}: {fault}", place=place, fault=self.message)


class OutageError(Exception):
    """The database cannot be used just now. It is shown as one line too.

    It is no `FinSieveError`, since nothing was wrong with what was asked: a decision must be sent
    again and a job taken up again, not refused.
    """

    def __init__(self, message: Message) -> None:
        self.message = message
        super().__init__(str(message))
