"""Counts an open board's solutions, any range of its units at a time."""

from itertools import count
from math import gcd
from typing import NamedTuple

import numpy as np

from services.checkpoint import Checkpoint, carry_on
from services.compiled import kernel
from services.queens.halves.blocks import Block, new_block
from services.queens.halves.placements import NO_ROOM, Quarters, list_halves, new_quarters
from services.queens.halves.sieve import Sieve, count_pairs, new_sieve
from services.queens.halves.signatures import Numbers
from services.queens.halves.splits import Splits, rank_count, splits_of
from services.queens.lanes import aligned

FIRST_ROOM = 1024
HALVES_BETWEEN_CHECKPOINTS = 200_000
GOLDEN_SECTION = 0.381966


class Workspace(NamedTuple):
    tops: Numbers
    bottoms: Numbers
    quarters: Quarters
    sieve: Sieve
    block: Block

    def doubled(self) -> "Workspace":
        return self._replace(tops=aligned(2 * len(self.tops), np.int64), bottoms=aligned(2 * len(self.tops), np.int64))


def unit_count(n: int) -> int:
    return rank_count(n) if n > 1 else 1


def count_units(n: int, units: range, checkpoint: Checkpoint = carry_on) -> int:
    """The part of the total that belongs to `units`."""
    if n == 1:
        return len(units)  # a lone queen, with no halves
    halves = aligned(FIRST_ROOM, np.int64), aligned(FIRST_ROOM, np.int64)
    space = Workspace(*halves, new_quarters(n // 2), new_sieve(), new_block())
    total = 0
    for splits in splits_of(n, _ranks(n, units)):
        done = 0
        while done < len(splits.rows):
            checkpoint()
            found, reached = _count_splits(splits, done, space)
            if reached == done:
                space = space.doubled()
            total, done = total + found, reached
    return total


def _ranks(n: int, units: range) -> Numbers:
    """Neighbouring ranks cost alike, so a coprime stride scatters them, and equal ranges of units are equal work."""
    ranks = rank_count(n)
    stride = next(stride for stride in count(int(ranks * GOLDEN_SECTION)) if gcd(stride, ranks) == 1)
    return np.arange(units.start, units.stop) * stride % ranks


@kernel
def _count_splits(splits: Splits, done: int, space: Workspace) -> tuple[int, int]:
    """Go on until a checkpoint is due or a list lacks room. Return the solutions found and the splits now done."""
    n = splits.top_squares.shape[1]
    total = listed = 0
    while done < len(splits.rows) and listed < HALVES_BETWEEN_CHECKPOINTS:
        tops = list_halves(splits.top_squares, splits.rows[done, 0], space.quarters, space.tops)
        bottoms = list_halves(splits.bottom_squares, splits.rows[done, 1], space.quarters, space.bottoms)
        if tops == NO_ROOM or bottoms == NO_ROOM:
            break
        pairs = count_pairs(space.tops, tops, space.bottoms, bottoms, n - 1 - n % 2, space.sieve, space.block)
        if pairs == NO_ROOM:
            break
        total += pairs * splits.rows[done, 2]
        listed += tops + bottoms
        done += 1
    return total, done
