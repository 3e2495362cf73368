"""Zip archives, which DOCX and XLSX files are too."""

import io
import zipfile

from core.formats import limits
from core.formats.source import Source
from core.messages import Message

_UTF8_NAMES = 0x800


def open_archive(source: Source, kind: str = "ZIP") -> zipfile.ZipFile:
    """Refuses an archive that would unpack to too much, before unpacking any of it."""
    with source.opened_as(kind):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    members = archive.infolist()
    limits.check_limit(source.name, len(members), limits.ARCHIVE_FILES, Message("files"))
    limits.check_limit(
        source.name,
        sum(member.file_size for member in members) // limits.MEGABYTE,
        limits.UNPACKED_BYTES // limits.MEGABYTE,
        Message("MB when unpacked"),
    )
    return archive


def members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By name. Windows writes names in its own code page, and does not say which."""
    files = [member for member in archive.infolist() if not member.filename.endswith("/")]
    names = {member: member.filename for member in files}
    local = [one for one in files if not one.flag_bits & _UTF8_NAMES and not one.filename.isascii()]
    if local:
        listed = "\n".join(member.filename for member in local).encode("cp437", "replace")
        names.update(zip(local, Source("ZIP", listed).text.split("\n"), strict=False))
    return {name: member for member, name in names.items()}


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Source:
    limits.check_size(name, member.file_size)
    with Source(name, b"").opened_as("ZIP"), archive.open(member) as file:
        return Source(name, file.read(member.file_size))
