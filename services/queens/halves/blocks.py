"""Matches tops against a block of 512 bottoms, which is one bit of a vector for each bottom."""

from typing import NamedTuple

import numpy as np

from services.compiled import inlined, kernel
from services.queens.halves.signatures import LARGEST_N, PADDING, SPARE_BITS, Numbers, facing, facing_bit
from services.queens.lanes import (
    LANES,
    Wide,
    aligned,
    extract_bits,
    load_wide,
    lowest_bit_index,
    popcount,
    popcounts,
    splat_wide,
    store_wide,
    sum_of_lanes,
    union_of_lanes,
)

BLOCK = 64 * LANES
GROUPS = 5
TABLE = LANES << -(-2 * (LARGEST_N - 2) // GROUPS)
SPARE = (1 << SPARE_BITS) - 1


class Block(NamedTuple):
    """Working space."""

    slices: Numbers  # for each diagonal, the bottoms that hold it
    groups: Numbers  # the contested diagonals, dealt into masks
    tables: Numbers  # for each subset of each group, the bottoms that avoid it


def new_block() -> Block:
    return Block(aligned(BLOCK, np.int64), np.empty(GROUPS, np.int64), aligned(GROUPS * TABLE, np.int64))


@inlined
def union(signatures: Numbers, start: int, stop: int) -> int:
    held = splat_wide(0)
    for read in range(start, stop, LANES):
        held = held | load_wide(signatures, read)
    return int(union_of_lanes(held))


@inlined
def swap_corners(slices: Numbers, side: int, low_bits: int) -> None:
    for pair in range(32):
        upper = (pair + (pair & -side)) * LANES
        lower = upper + side * LANES
        first, second = load_wide(slices, upper), load_wide(slices, lower)
        low, high = splat_wide(low_bits), splat_wide(~low_bits)
        store_wide(slices, upper, first & low | second << splat_wide(side) & high)
        store_wide(slices, lower, first >> splat_wide(side) & low | second & high)


@inlined
def slice_block(bottoms: Numbers, start: int, stop: int, slices: Numbers) -> None:
    """Each lane of 64 vectors is a square matrix of bits. Transpose it by swapping ever smaller corners."""
    for at in range(0, BLOCK, LANES):
        store_wide(slices, at, load_wide(bottoms, start + at) if start + at < stop else splat_wide(PADDING))
    swap_corners(slices, 32, 0x00000000FFFFFFFF)
    swap_corners(slices, 16, 0x0000FFFF0000FFFF)
    swap_corners(slices, 8, 0x00FF00FF00FF00FF)
    swap_corners(slices, 4, 0x0F0F0F0F0F0F0F0F)
    swap_corners(slices, 2, 0x3333333333333333)
    swap_corners(slices, 1, 0x5555555555555555)


@inlined
def avoiding(slices: Numbers, bit: int) -> Wide:
    return load_wide(slices, bit * LANES) ^ splat_wide(-1)


@inlined
def tabulate(contested: int, crossing: int, block: Block) -> None:
    slices, groups, tables = block
    for group in range(GROUPS):
        table, filled, groups[group] = group * TABLE, LANES, SPARE
        store_wide(tables, table, avoiding(slices, lowest_bit_index(PADDING)))
        for _ in range(popcount(contested) // (GROUPS - group)):
            bit = lowest_bit_index(contested)
            contested ^= 1 << bit
            groups[group] |= 1 << bit
            clear = avoiding(slices, facing_bit(bit, crossing))
            for entry in range(table, table + filled, LANES):
                store_wide(tables, entry + filled, load_wide(tables, entry) & clear)
            filled *= 2


@inlined
def fitting(top: int, block: Block) -> Wide:
    fits = splat_wide(-1)
    for group in range(GROUPS):
        fits = fits & load_wide(block.tables, group * TABLE + extract_bits(top, block.groups[group]))
    return fits


@inlined
def add_bits(first: Wide, second: Wide, third: Wide) -> tuple[Wide, Wide]:
    """The carry and the sum at each bit."""
    return first & second | third & (first | second), first ^ second ^ third


@inlined
def count_fitting(tops: Numbers, start: int, stop: int, block: Block) -> int:
    """Adders keep the low bits of 512 counts, so that four tops share one popcount."""
    ones = twos = total = splat_wide(0)
    whole = stop - (stop - start) % 4
    for at in range(np.uint64(start), np.uint64(whole), np.uint64(4)):
        first, ones = add_bits(ones, fitting(tops[at], block), fitting(tops[at + np.uint64(1)], block))
        second, ones = add_bits(ones, fitting(tops[at + np.uint64(2)], block), fitting(tops[at + np.uint64(3)], block))
        fours, twos = add_bits(twos, first, second)
        total = total + popcounts(fours)
    total = (total << splat_wide(2)) + (popcounts(twos) << splat_wide(1)) + popcounts(ones)
    for at in range(whole, stop):
        total = total + popcounts(fitting(tops[at], block))
    return int(sum_of_lanes(total))


@kernel
def match_blocks(
    tops: Numbers,
    top_span: tuple[int, int],
    bottoms: Numbers,
    bottom_span: tuple[int, int],
    crossing: int,
    block: Block,
) -> int:
    """Count the pairs that share no diagonal, by trying them all."""
    total, held_by_tops = 0, union(tops, top_span[0], top_span[1])
    for start in range(bottom_span[0], bottom_span[1], BLOCK):
        stop = min(start + BLOCK, bottom_span[1])
        slice_block(bottoms, start, stop, block.slices)
        tabulate(held_by_tops & facing(union(bottoms, start, stop), crossing), crossing, block)
        total += count_fitting(tops, top_span[0], top_span[1], block)
    return total
