"""How much a file may hold. Each limit is well above real use."""

from core.messages import FinSieveError, Message

MEGABYTE = 2**20
FILE_BYTES = 500 * MEGABYTE
UNPACKED_BYTES = 1000 * MEGABYTE
ARCHIVE_FILES = 1_000_000
ROWS = 2_000_000
SHEET_CELLS = 50_000_000  # empty ones too: a sheet is loaded as one rectangle
PAGES = 5_000
JSON_DEPTH = 50
MARKUP_DEPTH = 1_000


def check_limit(file: str, found: int, limit: int, what: Message) -> None:
    if found > limit:
        raise FinSieveError(
            "{file} has more than {limit:,} {what}. Split it into smaller files.",
            file=file,
            limit=limit,
            what=what,
        )


def check_size(file: str, size: int) -> None:
    check_limit(file, -(-size // MEGABYTE), FILE_BYTES // MEGABYTE, Message("MB"))


def check_rows(file: str, count: int) -> None:
    if count > ROWS:
        check_limit(file, count, ROWS, Message("rows"))


def too_deep(limit: int) -> FinSieveError:
    return FinSieveError("This is nested more than {limit:,} levels deep.", limit=limit)
