"""The mentions of one event, and what another mention has in common with them."""

import re
from bisect import bisect_left, insort
from dataclasses import dataclass

from core.labels import Stage
from core.numerals.units import PERCENT
from core.numerals.values import Value
from core.records.figures import same_figure
from core.records.mentions import Mention
from core.records.reader import Reader
from core.records.stages import Cue
from core.spans import Span

_MOST = 24  # names or figures in a slot, so that a long filing takes no longer for each mention
_INSTANCES = {"签署合同": re.compile(r"《([^》]+)》"), "判决": re.compile(r"([一二再]审)")}

# New capital, a holder's buying or selling, and a buy-back are not the sale of a stake.
SALE = "sale"
_MANNERS = re.compile(
    r"(?P<capital>[增注融]资|[领跟]投|认购|获配)|(?P<selling>减持|卖出)|(?P<buying>增持|举牌)"
    rf"|(?P<buy_back>回购)|(?P<{SALE}>[收并]购|购买|置入|[转受]让|出售)"
)


@dataclass
class Likeness:
    parties: int = 0  # how many slots agree
    figures: int = 0
    unusual: bool = False  # a figure agrees that is no round percentage, as 100% is
    other_party: bool = False
    other_figure: bool = False
    other_date: bool = False

    @property
    def score(self) -> int:
        return self.parties + self.figures - self.other_party * 2 - self.other_figure


def instance_of(reader: Reader, mention: Mention) -> str | None:
    """A contract's title, or a verdict's 一审: what tells two between the same parties apart."""
    pattern, start = _INSTANCES.get(mention.event.type), mention.event.trigger.start
    found = pattern and pattern.search(reader.folded, max(start - 4, 0), start + 64)
    return found[1] if found and found.start() <= start + 3 else None


def manner_of(reader: Reader, mention: Mention) -> str | None:
    found = _MANNERS.search(mention.event.trigger.of(reader.folded))
    return found.lastgroup if found else None


class Group:
    def __init__(self, reader: Reader, family: str) -> None:
        self._reader, self.family = reader, family
        self.mentions: list[Mention] = []
        self.sentences: list[int] = []
        self.triggers: set[Span] = set()
        self.stages: set[Stage] = set()
        self.manners: set[str | None] = set()
        self.instance: str | None = None
        self.version = 1
        self.ended_at: int | None = None  # the first sentence that ends it
        self.names: dict[str, set[str]] = {}
        self.figures: dict[str, set[Value]] = {}

    def add(self, mention: Mention) -> None:
        self.mentions.append(mention)
        insort(self.sentences, mention.sentence)
        self.triggers.add(mention.event.trigger)
        self.stages.add(mention.cue.stage)
        self.manners.add(manner_of(self._reader, mention))
        self.instance = self.instance or instance_of(self._reader, mention)
        self.version = min(self.version, mention.version)
        if mention.cue is Cue.ENDED and self.ended_at is None:
            self.ended_at = mention.sentence
        for slot, names in mention.parties.items():
            if len(known := self.names.setdefault(slot, set())) < _MOST:
                known.update(names)
        for slot, values in () if mention.balance else mention.figures.items():
            if len(stated := self.figures.setdefault(slot, set())) < _MOST:
                stated.update(values)

    def latest(self, sentence: int) -> int | None:
        """Its last sentence that is not after this one."""
        place = bisect_left(self.sentences, sentence + 1)
        return self.sentences[place - 1] if place else None

    def distance(self, sentence: int) -> int:
        place = bisect_left(self.sentences, sentence)
        return min(abs(one - sentence) for one in self.sentences[max(place - 1, 0) : place + 1])

    def likeness(self, parties: dict[str, list[str]], figures: dict[str, list[Value]]) -> Likeness:
        found, same = Likeness(), self._reader.parties.same
        # Either party to a contract may be named first, and an appeal turns a suit's sides around.
        either_side = self.family in ("签署合同", "判决")
        anyone = set[str]().union(*self.names.values())
        for slot, names in parties.items():
            theirs = self.names.get(slot, set())
            if any(same(a, b) for a in names for b in (anyone if either_side else theirs)):
                found.parties += 1
            elif theirs:
                # A lone name that the record has on its other side was given the wrong role.
                turned = len(parties) == 1 and all(name in anyone for name in names)
                found.other_party |= not turned
        for slot, values in figures.items():
            others = self.figures.get(slot, ())
            if any(same_figure(a, b) for a in values for b in others):
                found.figures += slot != "date"
                common = slot == "date" or (
                    values[0].unit == PERCENT and "." not in str(values[0].value)
                )
                found.unusual |= not common
            elif others and slot == "date":
                found.other_date = True
            elif others:
                found.other_figure = True
        return found
