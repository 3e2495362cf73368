"""A file to be read, and the choices that a user may make about reading it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer

from core.formats.fields import check_characters
from core.formats.limits import check_size
from core.messages import FinSieveError, Message
from core.schema import Schema

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GB18030 (GBK)", "cp950": "Big5"}


def printable(name: str) -> str:
    """A file name that is not valid Unicode could be neither stored nor shown."""
    return name.encode(errors="replace").decode()


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes

    @staticmethod
    def at(path: Path, name: str = "") -> "Source":
        name = printable(name or path.name)
        try:
            check_size(name, path.stat().st_size)
            return Source(name, path.read_bytes())
        except OSError as error:
            raise FinSieveError(
                "{file} cannot be read: {reason}.", file=printable(str(path)), reason=error.strerror
            ) from error

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        # No threshold, since a short text with emoji counts as noise. Such a text can also score
        # better as GB18030 than as UTF-8, while GB18030 is all but never valid UTF-8.
        matches = charset_normalizer.from_bytes(
            self.data, cp_isolation=list(ENCODINGS), threshold=math.inf
        )
        match = min(matches, key=lambda one: one.encoding != "utf_8", default=None)
        if match is None:
            raise FinSieveError(
                "{file} was not recognised as UTF-8, UTF-16, GB18030 or Big5 text."
                " Name its encoding (--encoding).",
                file=self.name,
            )
        return self._without_nul(str(match))

    def decoded(self, encoding: str | None) -> str:
        """The text in the encoding that the user named, if she did."""
        if not encoding:
            return self.text
        try:
            text = self.data.decode(encoding)
        except (LookupError, ValueError):
            raise FinSieveError(
                "{file} cannot be read as {encoding}. Choose another encoding (--encoding).",
                file=self.name,
                encoding=encoding,
            ) from None
        check_characters(text)
        return self._without_nul(text)

    def _without_nul(self, text: str) -> str:
        if "\0" in text:
            raise FinSieveError(
                "{file} holds NUL characters: it is not text, or not in this encoding.",
                file=self.name,
            )
        return text.removeprefix("\ufeff")

    @contextmanager
    def opened_as(self, kind: str) -> Iterator[None]:
        """Around a library's parser, which may raise anything at a damaged file."""
        try:
            yield
        except (FinSieveError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in Rust is not an Exception
            raise FinSieveError(
                "{file} cannot be opened as {kind}: it is damaged, has a password, or is in"
                " another format. Open it and save it again.",
                file=self.name,
                kind=kind,
            ) from error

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
    # For these three, None finds the column by its header, and "" uses none.
    id_column: str | None = None
    company_column: str | None = None
    date_column: str | None = None
    encoding: str | None = None
