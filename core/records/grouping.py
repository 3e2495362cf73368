"""Group a document's mentions by the real event that they speak of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.labels import NO_CHOICES
from core.records.figures import same_figure
from core.records.mentions import Mention, Reader
from core.records.stages import Cue
from core.records.wording import DEAL, IN_COURT
from core.spans import Span

Group = list[Mention]

_CANDIDATES = 60  # the most recent groups, and mentions in each, that a mention is held against
_NEAR = 6  # sentences, within which a mention that names nobody is about the last event
_SAID_BEFORE = re.compile(r"本次|此次|上述|前述|该[笔项次]|这[笔项次]")
_ANOTHER = re.compile(r"另外|此外|另一|同时|同日|再次|再度|又|还|随后|新增")
_RECALLED = re.compile(r"原|曾|此前|之前|前期")
_INSTANCES = {"签署合同": re.compile(r"《([^》]+)》"), "判决": re.compile(r"([一二再]审)")}


@dataclass
class _Likeness:
    parties: int = 0  # how many slots agree
    figures: int = 0
    other_party: bool = False
    other_figure: bool = False
    other_date: bool = False

    @property
    def score(self) -> int:
        return self.parties + self.figures - self.other_party * 2 - self.other_figure


def _likeness(reader: Reader, mention: Mention, group: Group) -> _Likeness:
    found, group = _Likeness(), group[:_CANDIDATES]
    # Either party to a contract may be named first, and an appeal turns a lawsuit's sides around.
    either_side = mention.wording.family in ("签署合同", "判决")
    known = [one.parties for one in group]
    for slot, names in mention.parties.items():
        theirs = [name for own in known for name in own.get(slot, ())]
        anywhere = [name for own in known for some in own.values() for name in some]
        if any(
            reader.parties.same(a, b)
            for a in names
            for b in set(anywhere if either_side else theirs)
        ):
            found.parties += 1
        elif theirs:
            found.other_party = True
    figures = [one.figures for one in group if not one.balance]
    for slot, values in () if mention.balance else mention.figures.items():
        others = [value for own in figures for value in own.get(slot, ())]
        if any(same_figure(a, b) for a in values for b in others):
            found.figures += slot != "date"
        elif others and slot == "date":
            found.other_date = True
        elif others:
            found.other_figure = True
    return found


def _instance(reader: Reader, mention: Mention) -> str | None:
    """A contract's title, or a verdict's 一审: what tells two between the same parties apart."""
    pattern, start = _INSTANCES.get(mention.event.type), mention.event.trigger.start
    found = pattern and pattern.search(reader.folded, max(start - 4, 0), start + 64)
    return found[1] if found and found.start() <= start + 3 else None


def _may_join(reader: Reader, mention: Mention, group: Group, like: _Likeness) -> bool:
    family, trigger = mention.wording.family, mention.event.trigger
    before = reader.folded[reader.document.passages[mention.sentence].span.start : trigger.start]
    if like.other_party and not (
        family == DEAL and like.parties + like.figures > 1 and like.figures
    ):
        return False
    differs = like.other_party or like.other_figure or like.other_date
    if any(one.event.trigger == trigger for one in group) and (differs or mention.decided):
        return False  # 甲、乙分别…, which was labelled as two events
    if len({_instance(reader, one) for one in (*group[:_CANDIDATES], mention)} - {None}) > 1:
        return False
    if mention.version > min(one.version for one in group):
        return True
    if family in ("质押", "担保") and not (mention.balance or _RECALLED.search(before)):
        ended = [one for one in group if one.cue is Cue.ENDED and one.sentence <= mention.sentence]
        if ended and mention.cue is not Cue.ENDED and (mention.figures or "再" in before[-3:]):
            return False  # pledged anew
        if mention.cue is Cue.ENDED and not ended and like.other_figure:
            return False
    distance = min(abs(one.sentence - mention.sentence) for one in group)
    if not (like.other_figure or like.other_date):
        nothing_new = like.parties and like.parties == len(mention.parties)
        near = distance <= _NEAR or _SAID_BEFORE.search(before)
        return bool(like.parties + like.figures > 1 or nothing_new or near)
    stages = {one.cue.stage for one in group}
    if like.parties and Cue.PLANNED.stage in stages and mention.cue.stage not in stages:
        return True  # what came of a plan
    if distance == 0 or _ANOTHER.search(before):
        return like.figures > 0 and not like.other_figure
    # A deal is announced, agreed and closed on different days, but a holder sells on many.
    lasting = mention.event.type in ("收购", *IN_COURT) or (
        family == DEAL and mention.cue is Cue.PLANNED
    )
    if like.other_date and not like.figures and not lasting:
        return not like.other_figure and mention.cue.stage not in stages
    return (
        like.parties + like.figures > 1
        or not like.other_figure
        or bool(_SAID_BEFORE.search(before))
    )


def _best(
    reader: Reader, mention: Mention, groups: Iterable[Group], *, forced: bool
) -> Group | None:
    def options() -> Iterator[tuple[tuple[int, ...], Group]]:
        for group in groups:
            like = _likeness(reader, mention, group)
            if forced or _may_join(reader, mention, group, like):
                earlier = [one.sentence for one in group if one.sentence <= mention.sentence]
                alike = any(one.cue.stage is mention.cue.stage for one in group)
                telling = mention.cue is Cue.ENDED or not earlier
                nearness = max(earlier, default=-group[0].sentence)
                yield (like.score, alike and telling, nearness), group

    return max(options(), key=lambda option: option[0], default=(None, None))[1]


def _by_rule(reader: Reader, mentions: Sequence[Mention]) -> list[Group]:
    """Mentions that name somebody found the groups, and the others then find their place."""
    groups: list[Group] = []
    by_trigger: dict[Span, list[tuple[Mention, Group]]] = {}
    naming = {one.event.trigger for one in mentions if one.parties and not one.balance}
    for mention in sorted(
        mentions,
        key=lambda one: (one.event.trigger not in naming, one.event.trigger, one.wording.rank),
    ):
        family, trigger = mention.wording.family, mention.event.trigger
        # One 收购 is labelled as an investment and a transfer too.
        echoed = [
            group
            for other, group in by_trigger.get(trigger, ())
            if other.wording.family == family and other.event.type != mention.event.type
        ]
        near = sorted(
            (group for group in groups[-_CANDIDATES * 4 :] if group[0].wording.family == family),
            key=lambda group: abs(group[-1].sentence - mention.sentence),
        )
        group = _best(reader, mention, echoed or near[:_CANDIDATES], forced=bool(echoed))
        if group is None:
            groups.append(group := [])
        elif echoed and not mention.decided and _likeness(reader, mention, group).other_party:
            mention.facts = {}
        group.append(mention)
        by_trigger.setdefault(trigger, []).append((mention, group))
    return groups


def _tied(reader: Reader, mention: Mention, groups: Sequence[Group], span: Span) -> Group | None:
    """The group that holds these words, or failing that (a retrain may move them) touches them."""
    for holds in (span.__eq__, span.overlaps):
        found = [
            group
            for group in groups
            if mention not in group
            and any(holds(part.span) for one in group for part in one.event.mentions)
        ]
        kin = [group for group in found if group[0].wording.family == mention.wording.family]
        if found:
            return _best(reader, mention, kin or found, forced=True)
    return None


def grouped(reader: Reader, mentions: Sequence[Mention]) -> list[Group]:
    """In the order of their first mentions. A person's choice comes before every rule."""
    mentions = [
        one for one in mentions if one.cue is not Cue.VOID or one.event.choices != NO_CHOICES
    ]
    placed = [one for one in mentions if one.event.choices.apart or one.event.choices.same_as]
    groups = _by_rule(reader, [one for one in mentions if one not in placed])
    groups += [[one] for one in placed]
    orphans: dict[Span, Group] = {}  # tied to a mention that is gone, or is not reviewed
    for mention in placed:
        if span := mention.event.choices.same_as:
            own = next(group for group in groups if mention in group)
            target = _tied(reader, mention, groups, span) or orphans.setdefault(span, own)
            if target and target is not own:
                target += own
                own.clear()
    ordered = [sorted(group, key=lambda one: one.event.trigger) for group in groups if group]
    return sorted(ordered, key=lambda group: group[0].event.trigger)
