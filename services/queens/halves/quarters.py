"""Lists every way to fill half a board with queens on a given set of columns.

A half is a left quarter beside a right one. A quarter's placements are listed for every set of rows that its queens
could take, and each left list is then crossed with the right list of the other rows.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.compiled import inlined, kernel
from services.queens.halves.signatures import NO_ROOM, Numbers, pad
from services.queens.lanes import (
    LANES,
    aligned,
    append_where_zero,
    load_wide,
    lowest_bit_index,
    popcount,
    splat_wide,
    store_wide,
)

Spans = NDArray[np.uint32]
"""One quarter's lists: the start and stop of each, by its set of rows."""

EVERY_DIAGONAL = -1


class Quarters(NamedTuple):
    row_sets: NDArray[np.uint16]  # smallest first
    first_of_size: NDArray[np.uint16]
    signatures: Numbers


def new_quarters(rows: int, room: int) -> Quarters:
    return Quarters(*_row_sets(rows), aligned(room, np.int64))


@cache
def _row_sets(rows: int) -> tuple[NDArray[np.uint16], NDArray[np.uint16]]:
    row_sets = np.array(sorted(range(1 << rows), key=int.bit_count), np.uint16)
    return row_sets, np.searchsorted(np.bitwise_count(row_sets), np.arange(rows + 2)).astype(np.uint16)


@inlined
def close_list(signatures: Numbers, spans: Spans, row_set: int, start: int, stop: int) -> int:
    """Fill the last vector with signatures that no queen can join, and return where the next list starts."""
    spans[row_set, 0], spans[row_set, 1] = start, stop
    store_wide(signatures, stop, splat_wide(EVERY_DIAGONAL))
    return (stop + LANES - 1) & -LANES


@inlined
def add_queen(column: Numbers, row_set: int, kept: int, spans: Spans, signatures: Numbers, at: int) -> int:
    """List a set of rows: put a queen from `column` on each row in turn, and join it to the list of the others."""
    start, untried = at, np.uint64(row_set)
    while untried:
        row = np.uint8(lowest_bit_index(untried))
        untried &= untried - np.uint64(1)
        others = np.uint16(row_set ^ 1 << row)
        if at + spans[others, 1] - spans[others, 0] + 2 * LANES > len(signatures):
            return NO_ROOM
        if column[row]:
            queen = splat_wide(column[row])
            for read in range(np.intp(spans[others, 0]), np.intp(spans[others, 1]), LANES):
                placed = load_wide(signatures, read)
                at = append_where_zero(signatures, at, (placed | queen) & splat_wide(kept), placed & queen)
    return close_list(signatures, spans, row_set, start, at)


@kernel
def list_quarter(squares: Numbers, column_set: int, wrapped: int, spans: Spans, quarters: Quarters, at: int) -> int:
    """Write a quarter's lists from `at`, a column at a time, and return their end or NO_ROOM.

    `squares` holds each square's signature, or zero where no queen may stand. The `wrapped` bits are left out.
    """
    row_sets, first_of_size, signatures = quarters
    if at + 2 * LANES > len(signatures):
        return NO_ROOM
    signatures[at] = 0
    at = close_list(signatures, spans, np.uint16(0), at, at + 1)
    for size in range(1, popcount(column_set) + 1):
        column = squares[lowest_bit_index(column_set)]
        column_set &= column_set - 1
        kept = EVERY_DIAGONAL if column_set else ~wrapped
        for index in range(first_of_size[size], first_of_size[size + 1]):
            at = add_queen(column, row_sets[index], kept, spans, signatures, at)
            if at == NO_ROOM:
                return NO_ROOM
    return at


@kernel
def cross(narrow: Spans, size: int, wide: Spans, quarters: Quarters, halves: Numbers) -> int:
    """Join each placement of a quarter of `size` queens, at least one, with eight at a time of the other quarter's."""
    row_sets, first_of_size, signatures = quarters
    found = 0
    for index in range(first_of_size[size], first_of_size[size + 1]):
        rows, other_rows = row_sets[index], np.uint16(len(row_sets) - 1 - row_sets[index])
        start, stop = np.intp(wide[other_rows, 0]), np.intp(wide[other_rows, 1])
        if found + (stop - start) * (narrow[rows, 1] - narrow[rows, 0]) + 2 * LANES > len(halves):
            return NO_ROOM
        for read in range(start, stop, LANES):
            several = load_wide(signatures, read)
            for one in range(np.uint64(narrow[rows, 0]), np.uint64(narrow[rows, 1])):
                single = splat_wide(signatures[one])
                found = append_where_zero(halves, found, several | single, several & single)
    pad(halves, found)
    return found


@inlined
def list_halves(left: Spans, left_size: int, right: Spans, quarters: Quarters, halves: Numbers) -> int:
    """Write the signature of each placement of a half, and return how many there are, or NO_ROOM."""
    right_size = len(quarters.first_of_size) - 2 - left_size
    if right_size == 0 or 0 < left_size <= right_size:
        return cross(left, left_size, right, quarters, halves)
    return cross(right, right_size, left, quarters, halves)
