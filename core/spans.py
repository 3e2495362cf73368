"""The one offset convention: Unicode code points, end exclusive."""

from typing import NamedTuple, Self


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, distance: int) -> Self:
        return type(self)(self.start + distance, self.end + distance)

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end
