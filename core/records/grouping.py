"""Group a document's mentions by the real event that they speak of."""

import re
from bisect import bisect_left, insort
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from core.labels import NO_CHOICES, Stage
from core.records.groups import Group, Likeness, instance_of, manner_of
from core.records.mentions import Mention
from core.records.names import name_key
from core.records.reader import Reader
from core.records.stages import Cue
from core.records.wording import DEAL, IN_COURT
from core.spans import Span

_AROUND = 24  # mentions on each side, whose groups a mention is held against
_OF_A_NAME = 12  # and the latest groups that name one of its parties
_NEAR = 6  # sentences, within which a mention that names nobody is about the last event
_SAID_BEFORE = re.compile(r"本次|此次|本轮|上述|前述|该[笔项次]|这[笔项次]")
_ANOTHER = re.compile(r"另外|此外|另一|同时|同日|再|重新|又|还|随后|新增")
_EACH = re.compile(r"分别|各|均")
_RECALLED = re.compile(r"(?:原(?![标因告])|曾|此前|之前|前期)[^,;]*\Z")


def _may_join(reader: Reader, mention: Mention, group: Group, like: Likeness) -> bool:
    family, trigger, cue = group.family, mention.event.trigger, mention.cue
    if like.other_party and not (family == DEAL and like.parties and like.unusual):
        return False
    differs = like.other_party or like.other_figure or like.other_date
    if trigger in group.triggers and (differs or mention.decided):
        return False  # 甲、乙分别…, which was labelled as two events
    if group.instance and instance_of(reader, mention) not in (None, group.instance):
        return False
    if mention.version > group.version:
        return True
    before = reader.folded[reader.sentences[mention.sentence].start : trigger.start]
    distance = group.distance(mention.sentence)
    manner, manners = manner_of(reader, mention), group.manners - {None}
    if manner and manners and manner not in manners:
        return bool(like.unusual or (distance == 0 and not differs) or like.parties > 1)
    if family in ("质押", "担保") and not (mention.balance or _RECALLED.search(before)):
        ended = group.ended_at is not None and group.ended_at <= mention.sentence
        anew = (
            _ANOTHER.search(before[-6:])
            or like.other_figure
            or (like.other_date and not like.figures)
        )
        if ended and cue is not Cue.ENDED and anew:
            return False
        if cue is Cue.ENDED and not ended and like.other_figure and not like.figures:
            return False
    if not (like.other_figure or like.other_date):
        nothing_new = like.parties and like.parties == len(mention.parties)
        near = distance <= _NEAR or _SAID_BEFORE.search(before)
        return bool(like.parties + like.figures > 1 or nothing_new or near)
    if like.parties and Stage.PLANNED in group.stages and cue.stage not in group.stages:
        return True  # what came of a plan
    # A deal is announced, agreed and closed on different days, but a holder sells on many.
    lasting = mention.event.type in ("收购", *IN_COURT) or (family == DEAL and cue is Cue.PLANNED)
    if distance == 0 or _ANOTHER.search(before):
        return bool(like.figures or lasting) and not like.other_figure
    said_before = bool(_SAID_BEFORE.search(before))
    if like.other_date and not (like.figures or lasting or said_before):
        return not like.other_figure and (cue.stage not in group.stages or not mention.parties)
    if family in ("质押", "担保", "中标") and like.other_figure and not like.figures:
        return said_before  # one holder pledges to one bank again and again
    return like.parties + like.figures > 1 or not like.other_figure or said_before


def _best(
    reader: Reader, mention: Mention, groups: Iterable[Group], *, forced: bool
) -> tuple[Group, Likeness] | None:
    parties, figures = mention.parties, {} if mention.balance else mention.figures
    options = []
    for group in groups:
        like = group.likeness(parties, figures)
        if forced or _may_join(reader, mention, group, like):
            latest = group.latest(mention.sentence)
            alike = mention.cue.stage in group.stages and (mention.cue is Cue.ENDED or not latest)
            nearness = -group.sentences[0] if latest is None else latest
            options.append(((like.score, alike, nearness, group.sentences[0]), group, like))
    return max(options, key=lambda option: option[0])[1:] if options else None


def _acts_jointly(reader: Reader, mention: Mention, first: Mention) -> bool:
    """甲、乙合计减持3% is labelled as two events, but its figure must count once."""
    spans, first_spans = (
        {(slot, fact.span) for slot, own in one.facts.items() for fact in own if fact.value}
        for one in (mention, first)
    )
    differing = [slot for slot, own in mention.parties.items() if own != first.parties.get(slot)]
    return (
        (mention.event.type, mention.event.trigger) == (first.event.type, first.event.trigger)
        and spans == first_spans
        and any(slot != "date" for slot, _ in spans)
        and len(differing) == 1
        and not (mention.event.choices.apart or first.event.choices.apart)
        and not _EACH.search(reader.words(mention.sentence))
    )


def _by_rule(reader: Reader, mentions: Sequence[Mention]) -> list[Group]:
    """Mentions that name somebody found the groups, and the others then find their place."""
    groups: list[Group] = []
    placed: dict[str, list[tuple[Span, str, int]]] = defaultdict(list)  # by family, in order
    by_name: dict[tuple[str, str], deque[int]] = defaultdict(lambda: deque(maxlen=_OF_A_NAME))
    naming = {one.event.trigger for one in mentions if one.parties and not one.balance}
    last: tuple[Mention, int] | None = None
    for mention in sorted(
        mentions,
        key=lambda one: (one.event.trigger not in naming, one.event.trigger, one.wording.rank),
    ):
        family, trigger, kind = mention.wording.family, mention.event.trigger, mention.event.type
        place = bisect_left(placed[family], (trigger,))
        around = placed[family][max(place - _AROUND, 0) : place + _AROUND]
        keys = {(family, name_key(name)) for own in mention.parties.values() for name in own}
        # One 收购 is labelled as an investment and a transfer too.
        echoed = {number for span, other, number in around if span == trigger and other != kind}
        numbers = echoed or {one[-1] for one in around}.union(*(by_name[key] for key in keys))
        options = {groups[number]: number for number in sorted(numbers)}
        if last and _acts_jointly(reader, mention, last[0]):
            first, number = last
            for slot in mention.parties:
                known = first.facts.setdefault(slot, [])
                known += [f for f in mention.facts[slot] if f.name not in {k.name for k in known}]
                mention.facts[slot] = known
        elif found := _best(reader, mention, options, forced=bool(echoed)):
            number = options[found[0]]
            if echoed and found[1].other_party and not mention.decided:
                mention.facts = {}
        else:
            number = len(groups)
            groups.append(Group(reader, family))
        groups[number].add(mention)
        last = mention, number
        insort(placed[family], (trigger, kind, number))
        for key in keys:
            if number not in by_name[key]:
                by_name[key].append(number)
    return groups


def _apart(reader: Reader, mentions: Sequence[Mention]) -> list[Group]:
    """A 收购 that is set apart takes along the investment and the transfer on its trigger."""
    triggers = {one.event.trigger for one in mentions if one.event.choices.apart}
    beside = [one for one in mentions if one.event.trigger in triggers]
    echoes = (
        group
        for trigger in sorted(triggers)
        for group in _by_rule(reader, [one for one in beside if one.event.trigger == trigger])
    )
    return [group for group in echoes if any(one.event.choices.apart for one in group.mentions)]


def _tied(reader: Reader, mention: Mention, own: Group, groups: Sequence[Group]) -> Group | None:
    """The group that holds the chosen words, or touches them: a retrain may have moved them."""
    span = mention.event.choices.same_as
    for holds in (span.__eq__, span.overlaps) if span else ():
        found = [
            group
            for group in groups
            if any(
                one is not mention and holds(part.span)
                for one in group.mentions
                for part in one.event.mentions
            )
        ]
        kin = [group for group in found if group.family == own.family]
        if best := _best(reader, mention, kin or found, forced=True):
            return best[0]
    return None


def grouped(reader: Reader, mentions: Iterable[Mention]) -> list[Group]:
    """In the order of their first mentions. A person's choice comes before every rule."""
    real = [
        one
        for one in mentions
        if one.cue is not Cue.VOID or one.event.choices != NO_CHOICES or one.authored
    ]
    groups = _apart(reader, real)
    placed = {mention for group in groups for mention in group.mentions}
    groups += _by_rule(reader, [one for one in real if one not in placed])
    group_of = {mention: group for group in groups for mention in group.mentions}
    orphans: dict[Span, Mention] = {}  # tied to a mention that is gone, or is not reviewed
    for mention in real:
        if span := mention.event.choices.same_as:
            own = group_of[mention]
            target = _tied(reader, mention, own, groups)
            target = target or group_of[orphans.setdefault(span, mention)]
            if target is not own:
                groups.remove(own)
                for one in own.mentions:
                    target.add(one)
                    group_of[one] = target
    for group in groups:
        group.mentions.sort(key=lambda one: one.event.trigger)
    return sorted(groups, key=lambda group: group.mentions[0].event.trigger)
