"""Choose the reader for a file."""

import re
from collections.abc import Callable, Iterable

from core.documents import Document
from core.formats.brat import read_brat
from core.formats.ccks import read_ccks
from core.formats.doccano import read_doccano
from core.formats.finnum import read_finnum
from core.formats.json_records import json_records
from core.formats.limits import check_size
from core.formats.markup import read_html, read_markdown
from core.formats.pdf import read_pdf
from core.formats.prose import plain_lines, prose_document
from core.formats.source import Reading, Source
from core.formats.table_documents import table_documents
from core.formats.text_tables import TABLES, Table, tables
from core.formats.word import read_docx
from core.messages import FinSieveError

Reader = Callable[[Source, Reading], list[Document]]

_JSON = (".json", ".jsonl", ".ndjson")


def labelled_reader(source: Source, reading: Reading) -> Reader | None:
    """The reader of a JSON file in a format that can hold labels. Any other is a table."""
    _, first = next(json_records(source, reading), ("", {}))
    text = source.decoded(reading.encoding)
    if "target_numeral" in first or {"offset", "claim"} <= first.keys():
        return read_finnum
    if first.keys() & {"text", "entities"} and re.search(r'"relations"\s*:', text):
        return read_doccano
    if first.keys() == {"id", "content"} or (
        first.keys() & {"id", "content"} and re.search(r'"events"\s*:', text)
    ):
        return read_ccks
    return None


def tables_in(source: Source, reading: Reading) -> Iterable[Table]:
    """Nothing for a file that is not a table."""
    if source.suffix in TABLES:
        return tables(source, reading)
    if source.suffix in _JSON and not labelled_reader(source, reading):
        records = list(json_records(source, reading))
        header = list(dict.fromkeys(name for _, record in records for name in record))
        return [Table(header, iter(records))] if records else []
    return []


def _read_table(source: Source, reading: Reading) -> list[Document]:
    return table_documents(tables_in(source, reading), source.name, reading)


def _read_json(source: Source, reading: Reading) -> list[Document]:
    return (labelled_reader(source, reading) or _read_table)(source, reading)


def _read_text(source: Source, reading: Reading) -> list[Document]:
    return [prose_document(plain_lines(source.decoded(reading.encoding)), source.name)]


READERS: dict[str, Reader] = {
    ".pdf": read_pdf,
    ".docx": read_docx,
    **dict.fromkeys((".html", ".htm"), read_html),
    ".txt": _read_text,
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys(TABLES, _read_table),
    **dict.fromkeys(_JSON, _read_json),
    ".zip": read_brat,  # core.formats.folders has taken any other file out of it
}


def read_documents(source: Source, reading: Reading) -> list[Document]:
    """Every document of a file. The whole file is checked before any is returned."""
    if source.suffix not in READERS:
        raise FinSieveError(
            "{file}: FinSieve reads {suffixes} files. Save it as one of those.",
            file=source.name,
            suffixes=", ".join(READERS),
        )
    check_size(source.name, len(source.data))
    documents = READERS[source.suffix](source, reading)
    if not any(document.passages for document in documents):
        raise FinSieveError("{file} holds no text.", file=source.name)
    return documents
