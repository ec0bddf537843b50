"""Counts an open board's solutions, any range of its units at a time."""

from itertools import count
from math import gcd
from typing import NamedTuple

import numpy as np

from services.checkpoint import Checkpoint, carry_on
from services.compiled import kernel
from services.queens.halves.blocks import Block, new_block
from services.queens.halves.quarters import Quarters, Spans, list_halves, list_quarter, new_quarters
from services.queens.halves.sieve import Sieve, count_pairs, new_sieve
from services.queens.halves.signatures import NO_ROOM, Numbers, wrapped_bits
from services.queens.halves.splits import BOTTOM, TOP, Batch, splits_of
from services.queens.lanes import aligned, popcount

SETUP_SECONDS = 2e-3
SOLUTION_SECONDS = 2e-9
FIRST_ROOM = 4096
HALVES_BETWEEN_CHECKPOINTS = 200_000
GOLDEN_SECTION = 0.381966


def join_seconds(solutions: float) -> float:
    """CPU time for a whole board. The join never visits a solution, yet its time grows in step with their number."""
    return SETUP_SECONDS + SOLUTION_SECONDS * solutions


def unit_count(n: int) -> int:
    return len(splits_of(n)) if n > 1 else 1


def count_units(n: int, units: range, checkpoint: Checkpoint = carry_on) -> int:
    """The part of the total that belongs to `units`."""
    if n == 1:
        return len(units)  # a lone queen, with no halves
    splits = splits_of(n)
    counter, stride = BatchCounter(n // 2, splits.side), _scattering_stride(len(splits))
    return sum(counter.count(splits[unit * stride % len(splits)], checkpoint) for unit in units)


def _scattering_stride(batches: int) -> int:
    """Neighbouring batches cost alike, so units visit them scattered, and equal ranges of units are equal work."""
    return next(stride for stride in count(int(batches * GOLDEN_SECTION)) if gcd(stride, batches) == 1)


class Join(NamedTuple):
    """Working space."""

    tops: Numbers
    bottoms: Numbers
    sieve: Sieve
    block: Block


class BatchCounter:
    """Owns one thread's working space, and doubles an array whenever a kernel finds it too short."""

    def __init__(self, rows: int, side: int) -> None:
        self.rows = rows
        self.spans = np.empty((2 * side, 2, 1 << rows, 2), np.uint32)
        self.quarters = new_quarters(rows, FIRST_ROOM)
        self.join = Join(aligned(FIRST_ROOM, np.int64), aligned(FIRST_ROOM, np.int64), new_sieve(), new_block())

    def count(self, batch: Batch, checkpoint: Checkpoint) -> int:
        while not _list_quarters(batch, self.spans, self.quarters):
            self.quarters = new_quarters(self.rows, 2 * len(self.quarters.signatures))
        total = done = 0
        while done < batch.images.size:
            checkpoint()
            found, reached = _count_splits(batch, done, self.spans, self.quarters, self.join)
            if reached == done:
                room = 2 * len(self.join.tops)
                self.join = self.join._replace(tops=aligned(room, np.int64), bottoms=aligned(room, np.int64))
            total, done = total + found, reached
        return total


@kernel
def _list_quarters(batch: Batch, spans: Spans, quarters: Quarters) -> bool:
    """Whether there was room."""
    at = np.intp(0)
    for division in range(len(batch.divisions)):
        wrapped = wrapped_bits(batch.squares.shape[1], division >= len(batch.images))
        for half in range(2):
            column_set = batch.divisions[division, half]
            at = list_quarter(batch.squares[half], column_set, wrapped, spans[division, half], quarters, at)
            if at == NO_ROOM:
                return False
    return True


@kernel
def _count_splits(batch: Batch, done: int, spans: Spans, quarters: Quarters, join: Join) -> tuple[int, int]:
    """Go on until a checkpoint is due or a list lacks room. Return the solutions found and the splits now done."""
    n, (lefts, rights) = batch.squares.shape[1], batch.images.shape
    total = listed = 0
    while done < lefts * rights and listed < HALVES_BETWEEN_CHECKPOINTS:
        left, right = divmod(done, rights)
        if batch.images[left, right]:
            size = popcount(batch.divisions[left, TOP])
            tops = list_halves(spans[left, TOP], size, spans[lefts + right, TOP], quarters, join.tops)
            bottoms = list_halves(
                spans[left, BOTTOM], n // 2 - size, spans[lefts + right, BOTTOM], quarters, join.bottoms
            )
            if tops == NO_ROOM or bottoms == NO_ROOM:
                break
            pairs = count_pairs(join.tops, tops, join.bottoms, bottoms, n - 1 - n % 2, join.sieve, join.block)
            if pairs == NO_ROOM:
                break
            total += pairs * batch.images[left, right]
            listed += tops + bottoms
        done += 1
    return total, done
