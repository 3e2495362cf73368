"""Which passages are kept from training, so that they can judge."""

import zlib
from collections import defaultdict
from collections.abc import Sequence

from db.training_data import Evidence, Material

_ONE_IN = 5
_MOST = 400
_FEWEST_DOCUMENTS = 5


def _rank(key: str) -> int:
    return zlib.crc32(key.encode())


def may_judge(material: Material) -> bool:
    """Whether a passage's document is in the share from which judges are drawn."""
    return _rank(material.document) % _ONE_IN == 0


def split(labelled: Sequence[Material], trained: set[int]) -> tuple[list[Material], list[Material]]:
    """Passages to train on, and passages to judge by.

    A hash picks whole documents, so the choice is stable as labels are added, and every copy of a
    held-out text is kept from training. Bulk-accepted labels never judge, nor does text in
    `trained`. With only a few documents none can be spared, and the hash picks passages instead.
    """
    by_document = len({one.document for one in labelled}) >= _FEWEST_DOCUMENTS
    groups: dict[int, list[Material]] = defaultdict(list)
    for one in labelled:
        groups[_rank(one.document if by_document else str(one.text_hash))].append(one)

    judges: dict[int, Material] = {}
    withheld: set[int] = set()
    for rank, group in sorted(groups.items()):
        able = [m for m in group if m.evidence is not Evidence.BULK and m.text_hash not in trained]
        fits = len(withheld) + len(group) <= len(labelled) / 2
        if rank % _ONE_IN == 0 and able and fits and len(judges) < _MOST:
            judges |= {one.text_hash: one for one in able}
            withheld |= {one.text_hash for one in group}
    return [one for one in labelled if one.text_hash not in withheld], list(judges.values())
