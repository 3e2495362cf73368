"""Find the files in folders and zips. Each is loaded when its turn comes, and may fail alone."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from core.formats.archives import members, open_archive, unpacked
from core.formats.source import Source
from core.messages import FinSieveError

# What systems, editors and saved web pages leave beside documents.
_CLUTTER = re.compile(
    r"(?i)(?:^|/)(?:\.[^/]|~\$|__MACOSX/|thumbs\.db$|desktop\.ini$)"
    r"|\.(?:png|jpe?g|gif|webp|svg|ico|css|js|woff2?|conf)$"
)


@dataclass(frozen=True)
class Found:
    name: str
    load: Callable[[], Source]


def found_at(paths: Iterable[Path]) -> list[Found]:
    """The files at these paths, and in the folders among them."""
    named: dict[Path, Found] = {}
    inside: list[Found] = []
    for path in paths:
        if path.is_dir():
            inside += _in_folder(path)
            continue
        # Either half of a brat pair stands for both.
        pair = [path.with_suffix(suffix) for suffix in (".txt", ".ann", ".meta")]
        for one in filter(Path.exists, pair) if path in pair and pair[1].exists() else [path]:
            named[one] = Found(one.name, partial(Source.at, one))
    return [*_sorted_out(named.values(), "brat"), *inside]


def uploaded(sources: Iterable[Source]) -> list[Found]:
    """The files among those that a browser sent."""
    sent = list(sources)
    wanted = [one for one in sent if not _CLUTTER.search(one.name)] or sent
    return _sorted_out((Found(one.name, partial(replace, one)) for one in wanted), "brat")


def _in_folder(folder: Path) -> list[Found]:
    files = []

    def unreadable(error: OSError) -> None:
        files.append(Found(error.filename, partial(Source.at, Path(error.filename))))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders.sort()
        for path in (Path(parent, name) for name in sorted(names)):
            name = path.relative_to(folder).as_posix()
            if not _CLUTTER.search(name) and not path.is_fifo():
                files.append(Found(name, partial(Source.at, path, name)))
    return _sorted_out(files, folder.resolve().name) or [_empty(str(folder))]


def _refused(name: str, error: FinSieveError) -> Found:
    def load() -> Source:
        raise error

    return Found(name, load)


def _empty(name: str) -> Found:
    return _refused(name, FinSieveError("{file} holds no text.", file=name))


def _sorted_out(files: Iterable[Found], name: str, *, unzip: bool = True) -> list[Found]:
    """Opens zips, and packs brat's files into one, since they share their coverage."""
    files = list(files)
    stems = {one.name.removesuffix(".ann") for one in files if one.name.endswith(".ann")}
    brat: list[Found] = []
    others: list[Found] = []
    for one in files:
        stem, _, suffix = one.name.rpartition(".")
        if stem in stems and suffix in ("txt", "ann", "meta"):
            brat.append(one)
        elif suffix.lower() == "zip":
            nested = FinSieveError("{file} is a zip inside a zip. Unpack it first.", file=one.name)
            others += _in_archive(one) if unzip else [_refused(one.name, nested)]
        else:
            others.append(one)
    packed = [Found(f"{name}.zip", partial(_packed, brat, f"{name}.zip"))] if brat else []
    return [*packed, *others]


def _in_archive(found: Found) -> Iterator[Found]:
    try:
        archive = open_archive(found.load())
        files = [
            Found(name, partial(unpacked, archive, member, name))
            for name, member in members(archive).items()
            if not _CLUTTER.search(name)
        ]
    except FinSieveError as error:
        yield _refused(found.name, error)
    else:
        stem = PurePosixPath(found.name).stem
        yield from _sorted_out(files, stem, unzip=False) or [_empty(found.name)]


def _packed(files: list[Found], name: str) -> Source:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for source in (one.load() for one in files):
            archive.writestr(zipfile.ZipInfo(source.name), source.data)
    return Source(name, packed.getvalue())
