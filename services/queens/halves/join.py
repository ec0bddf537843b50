"""Counts the solutions of one split.

Transposing a solution swaps the two ranks of its columns with the two of its rows. So a solution counts twice if its
columns outrank its rows, once if they tie, and otherwise not at all. The higher ranks are compared first, so a half
whose rows rank above both divisions is never listed.
"""

from typing import NamedTuple

import numpy as np

from services.compiled import inlined
from services.queens.halves.blocks import Block, match_blocks, new_block
from services.queens.halves.quarters import Quarters, Spans, list_halves
from services.queens.halves.ranks import UNRANKED
from services.queens.halves.sieve import Sieve, count_pairs, new_sieve
from services.queens.halves.signatures import NO_ROOM, Numbers, pad
from services.queens.halves.splits import BOTTOM, RANK, TOP
from services.queens.lanes import aligned, popcount


class Join(NamedTuple):
    """Working space."""

    halves: Numbers  # the tops, the bottoms, and then the sieve's copies
    tops: Numbers  # where those of each rank start
    bottoms: Numbers
    sieve: Sieve
    block: Block


def new_join(rows: int, room: int) -> Join:
    tops, bottoms = np.zeros((2, 1 << rows), np.int64)
    return Join(aligned(room, np.int64), tops, bottoms, new_sieve(), new_block())


@inlined
def count_split(
    divisions: Numbers, left: int, right: int, spans: Spans, quarters: Quarters, join: Join
) -> tuple[int, int]:
    """The solutions, or NO_ROOM, and how many halves were listed."""
    low, high = min(divisions[left, RANK], divisions[right, RANK]), max(divisions[left, RANK], divisions[right, RANK])
    sizes = popcount(divisions[left, TOP]), popcount(divisions[right, TOP])
    tops = list_halves(spans[left, TOP], spans[right, TOP], sizes, high, quarters, join.halves, join.tops)
    if tops == NO_ROOM:
        return NO_ROOM, 0
    join.bottoms[0] = pad(join.halves, tops)
    sizes = popcount(divisions[left, BOTTOM]), popcount(divisions[right, BOTTOM])
    bottoms = list_halves(spans[left, BOTTOM], spans[right, BOTTOM], sizes, high, quarters, join.halves, join.bottoms)
    if bottoms == NO_ROOM:
        return NO_ROOM, 0
    pad(join.halves, bottoms)
    return _count_before(tops, bottoms, join) if high == UNRANKED else _count_ranked(low, high, join), bottoms


@inlined
def _count_ranked(low: int, high: int, join: Join) -> int:
    tied = _count_tied(join.tops, join.bottoms, low, high, np.bool_(True), join)
    tied += _count_tied(join.bottoms, join.tops, low, high, low < high, join)  # or it would meet the same pairs again
    outranked = _count_before(join.tops[high], join.bottoms[high], join)
    return NO_ROOM if outranked == NO_ROOM else 2 * outranked + tied


@inlined
def _count_tied(these: Numbers, others: Numbers, low: int, high: int, with_equal: bool | np.bool_, join: Join) -> int:
    """When one half's rows rank `high`, the other's decide, against `low`."""
    tied = these[high], these[high + 1]
    total = 2 * match_blocks(join.halves, tied, (others[0], others[low]), join.block)
    if with_equal:
        total += match_blocks(join.halves, tied, (others[low], others[low + 1]), join.block)
    return total


@inlined
def _count_before(top_stop: int, bottom_stop: int, join: Join) -> int:
    pad(join.halves, top_stop)
    pad(join.halves, bottom_stop)
    return count_pairs(join.halves, (join.tops[0], top_stop), (join.bottoms[0], bottom_stop), join.sieve, join.block)
