"""A key names one solution, and sorted keys are sorted solutions. This module reads them.

    bit 31          22 21                                   0
        | prefix number | 9!·rank + 8!·rank + ... + 1!·rank |

Each rank is that of a queen of the tail, from the top, among the free squares of her row. A row with `r` rows below it
has at most `r + 1` free squares, so the ranks are the digits of a number in the factorial base.

A rank means a square only on a board, so reading a key repeats the search without its dead ends. That is done for a
strip of keys at a time, row by row, in working space that stays in the CPU's first cache.
"""

from typing import NamedTuple

import numpy as np

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.lanes import (
    LANES,
    Lanes,
    bit_indexes,
    gather,
    load,
    permute,
    quotients,
    splat,
    store,
    store_bytes,
)
from services.queens.listing.prefixes import ANTIDIAGONALS, COLUMNS, DIAGONALS, HEAD, TAIL_BITS, Prefixes
from services.queens.search.boards import free_squares, placed, square_of_rank
from services.queens.search.frontier import Bytes, Words
from services.queens.search.row_table import OPEN, STRIDE, RowTable, row_ahead

STRIP = 256

DIGITS, RANK = HEAD, HEAD + 1
"""A strip's fields are those of a board, the digits of its key that are still unread, and the last read."""
STRIP_FIELDS = RANK + 3  # two are left for the reader's own use


class SortedKeys(NamedTuple):
    """A run of solutions, at least one. The arrays are the lister's own, and hold good only until it goes on."""

    row_table: RowTable
    prefixes: Prefixes
    keys: Words  # the last is repeated up to a whole vector
    solutions: int
    strip: Words  # working space for a reader

    @property
    def rows(self) -> int:
        return int(self.row_table.shape[1])


def decode_keys(run: SortedKeys) -> Bytes:
    """Return the queens' columns, in an array of shape (the tree's rows, solutions)."""
    columns = np.empty((run.rows, len(run.keys)), np.uint8)
    _decode(run.row_table, run.prefixes, run.keys, run.strip, columns)
    return columns[:, : run.solutions]


@borrowing_kernel
def _decode(row_table: RowTable, prefixes: Prefixes, keys: Words, strip: Words, columns: Bytes) -> None:
    depths, width = columns.shape
    head_rows = len(prefixes) - HEAD
    for start in range(0, width, STRIP):
        count = min(STRIP, width - start)
        for at in range(0, count, LANES):
            start_reading(prefixes, keys, start + at, strip, at)
            for depth in range(head_rows):
                store_bytes(columns, depth * width + start + at, of_prefixes(prefixes, HEAD + depth, keys, start + at))
        for depth in range(head_rows, depths):
            read_ranks(row_table, depth, strip, count)
            open_squares = splat(row_table[OPEN, depth])
            distance, _ = row_ahead(row_table, depth, 1)
            for at in range(0, count, LANES):
                _, queens = place_queens(strip, at, open_squares, distance)
                store_bytes(columns, depth * width + start + at, bit_indexes(queens))


@inlined
def of_prefixes(table: Words, field: int, keys: Words, start: int) -> Lanes:
    """Look up a vector of keys in one field of a table. It has a column for each prefix, and a vector to spare."""
    numbers = load(keys, start) >> splat(TAIL_BITS)
    first = keys[np.uintp(start)] >> TAIL_BITS  # an unsigned index is not checked for counting from the end
    last = keys[np.uintp(start + LANES - 1)] >> TAIL_BITS
    field_start = field * table.shape[1]
    if last - first < LANES:  # as is usual, one load holds them all
        return permute(load(table, field_start + first), numbers - splat(first))
    return gather(table, splat(field_start) + numbers)


@inlined
def start_reading(prefixes: Prefixes, keys: Words, start: int, strip: Words, at: int) -> None:
    """Put a vector of keys in the strip, each with its prefix's board."""
    for field in range(HEAD):
        store(strip, field * STRIP + at, of_prefixes(prefixes, field, keys, start))
    store(strip, DIGITS * STRIP + at, load(keys, start) & splat((1 << TAIL_BITS) - 1))


@inlined
def read_ranks(row_table: RowTable, depth: int, strip: Words, count: int) -> None:
    """Take the next digit off each key. It has a loop of its own, as a CPU overlaps short loops better than long."""
    stride = splat(row_table[STRIDE, depth])
    for at in range(0, count, LANES):
        digits = load(strip, DIGITS * STRIP + at)
        ranks = quotients(digits, stride)
        store(strip, DIGITS * STRIP + at, digits - (ranks * stride))
        store(strip, RANK * STRIP + at, ranks)


@inlined
def place_queens(strip: Words, at: int, open_squares: Lanes, distance: Lanes) -> tuple[Lanes, Lanes]:
    """Fill a row of one vector of boards by the ranks last read. Returns the row's free squares, and its queens."""
    boards = (
        load(strip, COLUMNS * STRIP + at),
        load(strip, DIAGONALS * STRIP + at),
        load(strip, ANTIDIAGONALS * STRIP + at),
    )
    free = free_squares(boards, open_squares)
    queens = square_of_rank(free, load(strip, RANK * STRIP + at))

    columns, diagonals, antidiagonals = placed(boards, queens, distance)
    store(strip, COLUMNS * STRIP + at, columns)
    store(strip, DIAGONALS * STRIP + at, diagonals)
    store(strip, ANTIDIAGONALS * STRIP + at, antidiagonals)
    return free, queens
