"""Choose the reader for a file."""

from collections.abc import Callable

from core.documents import Document, prose_document
from core.formats.ccks import read_ccks
from core.formats.finnum import read_finnum
from core.formats.source import Reading, Source
from core.formats.text_tables import read_csv
from core.messages import FinSieveError


def is_finnum(source: Source) -> bool:
    """Both competitions name their files .json; only FinNum's is one array."""
    return source.text.lstrip().startswith("[")


def _read_json(source: Source, reading: Reading) -> list[Document]:
    return read_finnum(source, reading) if is_finnum(source) else read_ccks(source, reading)


def _read_text(source: Source, reading: Reading) -> list[Document]:
    return [prose_document(source.text, source=source.name)]


READERS: dict[str, Callable[[Source, Reading], list[Document]]] = {
    ".txt": _read_text,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".json": _read_json,
    ".jsonl": _read_json,
}


def read_documents(source: Source, reading: Reading) -> list[Document]:
    """Every document of a file. The whole file is checked before any is returned."""
    if source.suffix not in READERS:
        raise FinSieveError(
            "{file}: FinSieve reads {suffixes} files. Save it as one of those.",
            file=source.name,
            suffixes=", ".join(READERS),
        )
    documents = READERS[source.suffix](source, reading)
    if not any(document.passages for document in documents):
        raise FinSieveError("{file} holds no text.", file=source.name)
    return documents
