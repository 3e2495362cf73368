"""A file to be read, and the choices that a user may make about reading it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer

from core.messages import FinSieveError, Message
from core.schema import Schema

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    @staticmethod
    def at(path: Path) -> "Source":
        try:
            return Source(path.name, path.read_bytes())
        except OSError as error:
            raise FinSieveError(
                "{file} cannot be read: {reason}.", file=str(path), reason=error.strerror
            ) from error

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        match = charset_normalizer.from_bytes(self.data, cp_isolation=_ENCODINGS).best()
        if match is None:
            raise FinSieveError(
                "{file} is not text in UTF-8, UTF-16, GB18030 or Big5. Save it as UTF-8.",
                file=self.name,
            )
        return str(match)

    def line(self, number: int) -> Message:
        return Message("{file}, line {number}", file=self.name, number=number)

    def row(self, number: int) -> Message:
        return Message("{file}, row {number}", file=self.name, number=number)


@dataclass
class Reading:
    """The options of one reading. With `extend_schema`, `schema` grows as files are read."""

    schema: Schema
    covers: tuple[str, ...] = ()  # type names; by default, the types that occur in the file
    extend_schema: bool = False
    text_columns: tuple[str, ...] = ()
    keep_suggestions: bool = False  # to score a file, not to import it
