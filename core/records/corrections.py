"""Which earlier record a 更正 announcement corrects."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from core.records.names import name_key, same_name
from core.records.wording import wording

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Trace(Generic[Key]):
    """What is compared of a record."""

    key: Key
    document: int  # its place in the order of import
    date: str | None  # of the document
    filer: str
    type: str
    names: list[str]
    corrects: bool

    def precedes(self, later: "Trace[Key]") -> bool:
        if self.date and later.date and self.date != later.date:
            return self.date < later.date
        return self.document < later.document or (later.corrects and not self.corrects)

    @property
    def others(self) -> list[str]:
        return [name for name in self.names if name_key(name) != name_key(self.filer)]


def corrected_records(traces: Iterable[Trace[Key]]) -> dict[Key, Key]:
    """By correction: the same filer's latest such record that names the same parties."""
    filed: dict[tuple[str, str], list[Trace[Key]]] = {}
    for trace in traces:
        filed.setdefault((name_key(trace.filer), wording(trace.type).family), []).append(trace)
    found = {}
    for own in filed.values():
        for later in (one for one in own if one.corrects):
            shared = {
                index: sum(same_name(a, b) for a in later.others for b in one.others)
                for index, one in enumerate(own)
                if one.document != later.document and one.precedes(later)
            }
            if fitting := [index for index, count in shared.items() if count or not later.others]:
                best = max(fitting, key=lambda i: (shared[i], own[i].date or "", own[i].document))
                found[later.key] = own[best].key
    return found
