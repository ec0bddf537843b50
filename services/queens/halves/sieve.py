"""Counts the pairs of a top and a bottom that share no diagonal, without trying most of them.

Pick a diagonal. The bottoms that hold it meet only the tops that do not, and the other bottoms meet all the tops.
Both parts are divided again, until the bottoms fit a block.
"""

from typing import NamedTuple

import numpy as np

from services.compiled import inlined, kernel
from services.queens.halves.blocks import BLOCK, Block, match_blocks
from services.queens.halves.signatures import NO_ROOM, PADDING, SPARE_BITS, Numbers, facing_bit, pad
from services.queens.lanes import LANES, append_where_zero, load_wide, splat_wide, sum_of_lanes

SAMPLE_VECTORS = 15  # so that a count fits a byte
ALPHA = 0.65
GROWTH = (np.arange(SAMPLE_VECTORS * LANES + 1) / (SAMPLE_VECTORS * LANES)) ** ALPHA


class Sieve(NamedTuple):
    """Working space."""

    waiting: Numbers
    top_counts: Numbers
    bottom_counts: Numbers


def new_sieve() -> Sieve:
    return Sieve(np.empty((1024, 4), np.int64), np.empty(8, np.int64), np.empty(8, np.int64))


@inlined
def sample(signatures: Numbers, start: int, stop: int, counts: Numbers) -> None:
    step = max(0, stop - start - LANES) // SAMPLE_VECTORS
    for shift in range(8):
        sums = splat_wide(0)
        for vector in range(SAMPLE_VECTORS):
            sums = sums + (
                load_wide(signatures, start + vector * step) >> splat_wide(shift) & splat_wide(0x0101010101010101)
            )
        counts[shift] = sum_of_lanes(sums)


@inlined
def holders(counts: Numbers, bit: int) -> int:
    return int(counts[bit & 7] >> (bit & ~7) & 255)


@inlined
def best_diagonal(sieve: Sieve, crossing: int) -> int:
    best, least = 0, np.inf
    for bit in range(SPARE_BITS, facing_bit(SPARE_BITS, crossing) + 1):
        tops, bottoms = holders(sieve.top_counts, bit), holders(sieve.bottom_counts, facing_bit(bit, crossing))
        cost = GROWTH[SAMPLE_VECTORS * LANES - bottoms] + GROWTH[bottoms] * (1 - tops / (SAMPLE_VECTORS * LANES))
        if tops * bottoms and cost < least:
            best, least = bit, cost
    return best


@inlined
def keep(signatures: Numbers, start: int, stop: int, bit: int, wanted: int, at: int) -> int:
    for read in range(start, stop, LANES):
        some = load_wide(signatures, read)
        at = append_where_zero(
            signatures, at, some, (some ^ splat_wide(wanted << bit)) & splat_wide(1 << bit | PADDING)
        )
    return at


@kernel
def count_pairs(
    tops: Numbers, top_stop: int, bottoms: Numbers, bottom_stop: int, crossing: int, sieve: Sieve, block: Block
) -> int:
    waiting = sieve.waiting
    total = depth = top_start = bottom_start = 0
    while True:
        bit = 0
        if bottom_stop - bottom_start > BLOCK and top_stop - top_start > 128:
            sample(tops, top_start, top_stop, sieve.top_counts)
            sample(bottoms, bottom_start, bottom_stop, sieve.bottom_counts)
            bit = best_diagonal(sieve, crossing)
        if bit:
            if 2 * top_stop - top_start + 4 * LANES > len(tops) or 2 * bottom_stop - bottom_start + 4 * LANES > len(
                bottoms
            ):
                return NO_ROOM
            top_next, bottom_next = pad(tops, top_stop), pad(bottoms, bottom_stop)
            top_end = keep(tops, top_start, top_stop, bit, 0, top_next)
            bottom_end = keep(bottoms, bottom_start, bottom_stop, facing_bit(bit, crossing), 1, bottom_next)
            bottom_stop = keep(bottoms, bottom_start, bottom_stop, facing_bit(bit, crossing), 0, bottom_start)
            pad(tops, top_end)
            pad(bottoms, bottom_end)
            pad(bottoms, bottom_stop)
            waiting[depth, 0], waiting[depth, 1], waiting[depth, 2], waiting[depth, 3] = (
                top_start,
                top_stop,
                bottom_start,
                bottom_stop,
            )
            depth += 1
            top_start, top_stop, bottom_start, bottom_stop = top_next, top_end, bottom_next, bottom_end
        else:
            total += match_blocks(tops, (top_start, top_stop), bottoms, (bottom_start, bottom_stop), crossing, block)
            if depth == 0:
                return total
            depth -= 1
            top_start, top_stop, bottom_start, bottom_stop = (
                waiting[depth, 0],
                waiting[depth, 1],
                waiting[depth, 2],
                waiting[depth, 3],
            )
