"""The `ref` column, by which an edited row finds its way back to the label that it showed."""

import hashlib
import re
from typing import NamedTuple

from core.labels import Label, Numeral, Status
from core.messages import FinSieveError

# It begins with a letter, so a spreadsheet never takes it for a number or a date.
_SPELLING = re.compile(r"(d[0-9a-f]{16})-(\d{1,15})-([sd])([0-9a-f]{8})(?:-([a-z]{1,8}))?")


def digest(label: Label) -> str:
    """Of what a label says, whatever its status and confidence."""
    if isinstance(label, Numeral):
        said = f"{label.span.start} {label.span.end} {label.category} {label.claim:d}"
    else:
        mentions = (f"{one.role} {one.span.start} {one.span.end}" for one in label.mentions)
        said = " ".join([label.type, *mentions])
    return hashlib.blake2b(said.encode(), digest_size=4).hexdigest()


class Ref(NamedTuple):
    document: str  # its fingerprint
    revision: int  # the newest decision in the workspace when the file was written
    suggested: bool
    label: str  # its digest
    stage: str = ""  # of an event, as it was exported

    @staticmethod
    def to(label: Label, document: str, revision: int, stage: str = "") -> "Ref":
        return Ref(document, revision, label.status is Status.SUGGESTED, digest(label), stage)

    @staticmethod
    def parse(cell: str) -> "Ref":
        if not (found := _SPELLING.fullmatch(cell)):
            raise FinSieveError(
                "“{ref}” is not a ref that FinSieve wrote. Leave that column as it is, or empty in"
                " a new row.",
                ref=cell,
            )
        return Ref(found[1], int(found[2]), found[3] == "s", found[4], found[5] or "")

    def __str__(self) -> str:
        label = f"{'s' if self.suggested else 'd'}{self.label}"
        return "-".join(filter(None, (self.document, str(self.revision), label, self.stage)))
