"""Make PostgreSQL hold and order values as SQLite does, so that a workspace is the same on both."""

import re
from typing import Any

from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from sqlalchemy import JSON, Column, Integer
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql.base import PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg
from sqlalchemy.types import TypeEngine

DRIVER = "postgresql+finsieve"

# PostgreSQL refuses NUL, which text from PDFs can hold. A noncharacter stands in for it, one for
# one, and a second noncharacter escapes both.
_STORED = {"\0": "\ufdd0", "\ufdd0": "\ufdd1\ufdd2", "\ufdd1": "\ufdd1\ufdd1"}
_GIVEN = {stored: given for given, stored in _STORED.items()}
_IN_GIVEN, _IN_STORED = re.compile("|".join(_STORED)), re.compile("|".join(_GIVEN))


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        if "\0" in obj or "\ufdd0" in obj or "\ufdd1" in obj:
            obj = _IN_GIVEN.sub(lambda found: _STORED[found[0]], obj)
        return obj.encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        if "\ufdd0" in text or "\ufdd1" in text:
            return _IN_STORED.sub(lambda found: _GIVEN[found[0]], text)
        return text


def adapt_text(adapters: AdaptersMap) -> None:
    adapters.register_dumper(str, _TextDumper)
    for name in ("text", "varchar", "json"):  # the dialect parses JSON, so the driver must not
        adapters.register_loader(name, _TextLoader)


class _Types(PGTypeCompiler):
    def visit_JSON(self, type_: Any, **options: Any) -> str:
        """PostgreSQL's own JSON refuses NaN, which a score or a user's file can hold."""
        return "TEXT"

    def process(self, type_: TypeEngine[Any], **options: Any) -> str:
        """Columns of text sort by code point, whatever the server's locale."""
        name = super().process(type_, **options)
        is_column = isinstance(options.get("type_expression"), Column)
        return f'{name} COLLATE "C"' if is_column and name in ("TEXT", "VARCHAR") else name


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    supports_native_json_serialization = supports_native_json_deserialization = False
    type_compiler_cls = _Types
    # Without the driver's cast to 32 bits, an id that is too large is just not found.
    colspecs = {**PGDialect_psycopg.colspecs, JSON: JSON, Integer: Integer}  # noqa: RUF012


registry.register(DRIVER.replace("+", "."), __name__, Dialect.__name__)
