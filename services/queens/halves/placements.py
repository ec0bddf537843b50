"""Lists every way to fill half a board with queens on a given set of columns.

A half is a far quarter above a near one, which touches the cut. Each quarter's placements are listed once for every
subset of the columns, and a far list is then crossed with the near list of the remaining columns.
"""

from functools import cache
from math import comb, factorial
from typing import NamedTuple

import numpy as np

from services.compiled import inlined, kernel
from services.queens.halves.signatures import Numbers, append_joined, first_diagonals, pad
from services.queens.lanes import LANES, aligned, lowest_bit_index, popcount

NO_ROOM = -1
FAR, NEAR = 0, 1


class Quarters(NamedTuple):
    """Working space. Bit `i` of a subset stands for the half's `i`th column."""

    subsets: Numbers  # smallest first
    columns: Numbers
    spans: Numbers  # by quarter and subset, the start and stop of its list
    signatures: Numbers


def new_quarters(rows: int) -> Quarters:
    sizes = [*range(rows // 2 + 1), *range(rows - rows // 2 + 1)]
    room = sum(comb(rows, size) * (factorial(size) + 2 * LANES) for size in sizes)
    spans = np.empty((2, 1 << rows, 2), np.int64)
    return Quarters(_subsets(rows), np.empty(rows, np.int64), spans, aligned(room, np.int64))


@cache
def _subsets(rows: int) -> Numbers:
    return np.array(sorted(range(1 << rows), key=int.bit_count), np.int64)


@inlined
def list_quarter(squares: Numbers, quarter: int, first_row: int, rows: int, quarters: Quarters, at: int) -> int:
    """A subset's list is those of the subsets with one column fewer, with a queen on that column in the next row."""
    subsets, columns, spans, signatures = quarters
    signatures[at] = 0
    spans[quarter, 0, 0], spans[quarter, 0, 1] = at, at + 1
    at = pad(signatures, at + 1)
    for index in range(1, len(subsets)):
        subset = subsets[index]
        if popcount(subset) > rows:
            break
        spans[quarter, subset, 0], untried = at, subset
        while untried:
            newest = lowest_bit_index(untried)
            untried &= untried - 1
            square = squares[first_row + popcount(subset) - 1, columns[newest]]
            if square:
                start, stop = spans[quarter, subset ^ 1 << newest, 0], spans[quarter, subset ^ 1 << newest, 1]
                at = append_joined(signatures, start, stop, square, -1, signatures, at)
        spans[quarter, subset, 1] = at
        at = pad(signatures, at)
    return at


@inlined
def cross_quarters(n: int, quarters: Quarters, halves: Numbers) -> int:
    subsets, columns, spans, signatures = quarters
    far_rows, near_rows = len(columns) // 2, (len(columns) + 1) // 2
    leaving, crossing = first_diagonals(n - 1), first_diagonals(n - 1 - n % 2)
    found = 0
    for index in range(len(subsets)):
        subset = subsets[index]
        if popcount(subset) != far_rows:
            continue
        rest = len(subsets) - 1 - subset
        start, stop = spans[NEAR, rest, 0], spans[NEAR, rest, 1]
        if found + (spans[FAR, subset, 1] - spans[FAR, subset, 0]) * (stop - start) + 2 * LANES > len(halves):
            return NO_ROOM
        for far in range(spans[FAR, subset, 0], spans[FAR, subset, 1]):
            moved_up = (signatures[far] & leaving) << near_rows
            found = append_joined(signatures, start, stop, moved_up, crossing, halves, found)
    pad(halves, found)
    return found


@kernel
def list_halves(squares: Numbers, column_set: int, quarters: Quarters, halves: Numbers) -> int:
    """Write the diagonals that each placement sends across the cut, and return how many there are, or NO_ROOM.

    `squares` holds each square's signature within its quarter, or zero where no queen may stand.
    """
    rows, n = squares.shape
    for index in range(rows):
        quarters.columns[index] = lowest_bit_index(column_set)
        column_set &= column_set - 1
    at = list_quarter(squares, FAR, 0, rows // 2, quarters, 0)
    list_quarter(squares, NEAR, rows // 2, rows - rows // 2, quarters, at)
    return cross_quarters(n, quarters, halves)
