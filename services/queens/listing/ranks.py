"""Packs each solution's ranks into a number for each band of rows, straight from the lister's keys.

A queen's rank is her place among the free squares of her row. Where the tail of a tree has every square open, the
digits of a key are those ranks already, and only their weights are missing. So a solution is never decoded to columns,
and its head is ranked once for all the solutions of its prefix.
"""

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.lanes import LANES, load, splat, store, store_shorts
from services.queens.listing.keys import (
    DIGITS,
    RANK,
    STRIP,
    SortedKeys,
    of_prefixes,
    place_queens,
    read_ranks,
    start_reading,
)
from services.queens.listing.prefixes import HEAD, TAIL_BITS, Prefixes
from services.queens.search.boards import empty_boards, free_squares, placed, ranks_of, whole_row, with_digit
from services.queens.search.frontier import Sizes, Words
from services.queens.search.row_table import IS_PLAIN, RowTable

Numbers = NDArray[np.uint16]
"""Shape (bands, solutions), the bottom band first."""

NUMBER, WEIGHT = RANK + 1, RANK + 2
"""Two more fields of a strip: the number of the band being read, and the weight of its next digit."""

FIRST_TAIL_BAND = 2
"""The head ends in this band, as the tail is the two bands below it and one row more."""

UNPLACED_ROWS = 2
"""The last row has one free square, and so no digit. No weight therefore depends on the row above it either."""


def holds_ranks(run: SortedKeys) -> bool:
    """Tell whether a run's keys count the free squares of an open board, as `band_numbers` needs."""
    head_rows = len(run.prefixes) - HEAD
    return bool(head_rows and run.row_table[IS_PLAIN, head_rows - 1])


def band_numbers(run: SortedKeys, edges: Sizes) -> Numbers:
    """Return each solution's numbers. Band `i` is the rows from `edges[i + 1]` to `edges[i] - 1`.

    The run's tree must have every row of the board, and its head must end in the FIRST_TAIL_BAND.
    """
    bands = len(edges) - 1
    heads = np.empty((bands + 1, run.prefixes.shape[1]), np.uint32)
    numbers = np.empty((bands, len(run.keys)), np.uint16)
    _rank_keys(edges, run.row_table, run.prefixes, run.keys, heads, run.strip, numbers)
    return numbers[:, : run.solutions]


@borrowing_kernel
def _rank_keys(
    edges: Sizes, row_table: RowTable, prefixes: Prefixes, keys: Words, heads: Words, strip: Words, numbers: Numbers
) -> None:
    bands, width = numbers.shape
    head_rows = len(prefixes) - HEAD
    _rank_heads(edges, prefixes, (keys[-1] >> TAIL_BITS) + 1, heads)
    for start in range(0, width, STRIP):
        count = min(STRIP, width - start)
        for at in range(0, count, LANES):
            start_reading(prefixes, keys, start + at, strip, at)
            store(strip, NUMBER * STRIP + at, of_prefixes(heads, FIRST_TAIL_BAND, keys, start + at))
            store(strip, WEIGHT * STRIP + at, of_prefixes(heads, bands, keys, start + at))
            for band in range(FIRST_TAIL_BAND + 1, bands):
                store_shorts(numbers, band * width + start + at, of_prefixes(heads, band, keys, start + at))
        for band in range(FIRST_TAIL_BAND, -1, -1):
            stop = min(edges[band], edges[0] - UNPLACED_ROWS)
            for row in range(max(head_rows, edges[band + 1]), stop):
                _rank_row(row_table, row, strip, count)
            if band == 0:
                _add_last_digit(strip, count)
            _end_band(strip, count, numbers, band * width + start)


@inlined
def _rank_heads(edges: Sizes, prefixes: Prefixes, count: int, heads: Words) -> None:
    """Fill `heads` with each band's number as far as the head goes, and its last line with the next digit's weight."""
    bands = len(edges) - 1
    head_rows = len(prefixes) - HEAD
    width = prefixes.shape[1]
    for at in range(0, count, LANES):
        boards = empty_boards()
        weight = splat(1)
        for band in range(bands - 1, FIRST_TAIL_BAND - 1, -1):
            number, weight = splat(0), splat(1)
            for row in range(edges[band + 1], min(edges[band], head_rows)):
                queens = splat(1) << load(prefixes, (HEAD + row) * width + at)
                free = free_squares(boards, whole_row(edges[0]))
                number, weight = with_digit(number, weight, free, ranks_of(queens, free))
                boards = placed(boards, queens, splat(1))
            store(heads, band * width + at, number)
        store(heads, bands * width + at, weight)


@inlined
def _rank_row(row_table: RowTable, depth: int, strip: Words, count: int) -> None:
    read_ranks(row_table, depth, strip, count)
    every_square = whole_row(row_table.shape[1])
    for at in range(0, count, LANES):
        free, _ = place_queens(strip, at, every_square, splat(1))
        ranks = load(strip, RANK * STRIP + at)
        number = load(strip, NUMBER * STRIP + at)
        weight = load(strip, WEIGHT * STRIP + at)
        number, weight = with_digit(number, weight, free, ranks)
        store(strip, NUMBER * STRIP + at, number)
        store(strip, WEIGHT * STRIP + at, weight)


@inlined
def _add_last_digit(strip: Words, count: int) -> None:
    """Add the last digit, which is all that is left of a key."""
    for at in range(0, count, LANES):
        weighed = load(strip, WEIGHT * STRIP + at) * load(strip, DIGITS * STRIP + at)
        store(strip, NUMBER * STRIP + at, load(strip, NUMBER * STRIP + at) + weighed)


@inlined
def _end_band(strip: Words, count: int, numbers: Numbers, start: int) -> None:
    for at in range(0, count, LANES):
        store_shorts(numbers, start + at, load(strip, NUMBER * STRIP + at))
        store(strip, NUMBER * STRIP + at, splat(0))
        store(strip, WEIGHT * STRIP + at, splat(1))
