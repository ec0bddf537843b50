"""Backtracks over a board's free rows and free columns alone, so that the board itself may be of any size.

A row's options are a word with a bit for each free column. With queens fixed in columns 1 and 4 of six:

    column   0  1  2  3  4  5
    bit      0  -  1  2  -  3

The search fills the row with the fewest options, the topmost on a tie, and tries them from the left. It backtracks
when some row or column has none. A node is one queen placed. A puzzle's `effort` counts them, so these rules are part
of the interface.
"""

from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.random_numbers import Rng, random_below
from services.kernels.vectors.bits import lowest_bit_index, popcount

Numbers = NDArray[np.int64]

MOST_FREE_ROWS = 64  # the bits of a word
FREE = -1  # as the column of a row that has no queen

# NumPy's integers, as each of Python's would be a type of its own in a kernel, and compile what it is passed to again.
ROOT, ONE, UNLIMITED = cast(list[int], np.array([0, 1, 2**62]))


class Search(NamedTuple):
    """The arrays of a search. At each depth, `rows` and `options` list the rows that are still free, from the top."""

    rows: Numbers
    options: Numbers
    chosen: Numbers
    """At each depth, the index in that list of the row to fill."""
    untried: Numbers
    """The options of that row that are yet to be tried."""
    free_columns: Numbers
    column_bits: Numbers
    """Column `c` has its bit at `n + c`. There are zeros for taken columns, and for n columns off each side."""
    diagonals: NDArray[np.bool_]
    antidiagonals: NDArray[np.bool_]


def new_search(n: int, most_free_rows: int) -> Search:
    depths = most_free_rows + 1
    return Search(
        rows=np.zeros((depths, depths), np.int64),
        options=np.zeros((depths, depths), np.int64),
        chosen=np.zeros(depths, np.int64),
        untried=np.zeros(depths, np.int64),
        free_columns=np.zeros(depths, np.int64),
        column_bits=np.zeros(3 * n, np.int64),
        diagonals=np.zeros(2 * n, np.bool_),
        antidiagonals=np.zeros(2 * n, np.bool_),
    )


def search_seconds(nodes: float, size: int) -> float:
    """Estimate the CPU time for so many nodes of a search with `size` free rows."""
    return nodes * (20e-9 + (size * 1e-9))


@borrowing_kernel
def set_board(search: Search, columns: Numbers) -> int:
    """Set the search up for a board, and return its `size`, the number of free rows. Call `choose_row` next.

    `columns` holds each row's queen or FREE. No two queens may attack, and the free rows must fit the search.
    """
    n = len(columns)
    _mark_lines(search, columns)
    size = 0
    for col in range(n):
        if search.column_bits[n + col]:
            search.column_bits[n + col] = 1 << size
            search.free_columns[size] = col
            size += 1
    index = 0
    for row in range(n):
        if columns[row] == FREE:
            search.rows[0, index] = row
            search.options[0, index] = _safe_columns(search, size, n, row)
            index += 1
    return size


@inlined
def _mark_lines(search: Search, columns: Numbers) -> None:
    n = len(columns)
    for line in range(2 * n):
        search.diagonals[line] = search.antidiagonals[line] = False
    for col in range(n):
        search.column_bits[n + col] = 1
    for row in range(n):
        col = columns[row]
        if col != FREE:
            search.column_bits[n + col] = 0
            search.diagonals[n + row - col] = search.antidiagonals[row + col] = True


@inlined
def _safe_columns(search: Search, size: int, n: int, row: int) -> int:
    safe = 0
    for bit in range(size):
        col = search.free_columns[bit]
        is_attacked = search.diagonals[n + row - col] | search.antidiagonals[row + col]
        safe |= (1 - is_attacked) << bit
    return safe


@borrowing_kernel
def choose_row(search: Search, size: int, depth: int) -> None:
    """Choose the row with the fewest options at this depth. At a dead end, leave it nothing to try."""
    best, fewest, reachable = 0, MOST_FREE_ROWS + 1, 0
    for index in range(size - depth):
        options = search.options[depth, index]
        reachable |= options
        if popcount(options) < fewest:
            best = index
            fewest = popcount(options)
    every_column_is_reachable = popcount(reachable) == size - depth
    search.chosen[depth] = best
    search.untried[depth] = search.options[depth, best] if every_column_is_reachable and depth < size else 0


@borrowing_kernel
def advance(search: Search, size: int, depth: int, top: int, most_nodes: int, enough: int) -> tuple[int, int, int]:
    """Search on from `depth`, until `most_nodes` queens are placed or `enough` completions are found.

    Return the depth to resume at, the queens placed and the completions found. That depth is less than `top` once
    everything below `top` has been searched.
    """
    nodes = found = 0
    while depth >= top and nodes < most_nodes and found < enough:
        untried = search.untried[depth]
        if not untried:
            depth -= 1
            continue
        search.untried[depth] = untried & (untried - 1)
        _place(search, size, depth, search.free_columns[lowest_bit_index(untried)])
        depth += 1
        nodes += 1
        found += depth == size
        choose_row(search, size, depth)
    return depth, nodes, found


@inlined
def _place(search: Search, size: int, depth: int, col: int) -> None:
    """Put a queen in the chosen row: list the other rows one depth down, without the options that she attacks."""
    chosen, bits = search.chosen[depth], search.column_bits
    queen_row = search.rows[depth, chosen]
    centre = (len(bits) // 3) + col
    for index in range(size - depth - 1):
        above = np.uintp(index + (index >= chosen))
        row = search.rows[depth, above]
        distance = row - queen_row
        attacked = bits[centre] | bits[np.uintp(centre + distance)] | bits[np.uintp(centre - distance)]
        search.rows[depth + 1, index] = row
        search.options[depth + 1, index] = search.options[depth, above] & ~attacked


@borrowing_kernel
def descend_at_random(search: Search, size: int, rng: Rng, columns: Numbers) -> tuple[int, float, float]:
    """Follow one random path down from the board that was set up, and write its queens in `columns`.

    Return the depth reached, which is `size` for a completion, and Knuth's estimates of the nodes and completions.
    """
    depth, paths, nodes = ROOT, 1.0, 0.0
    choose_row(search, size, depth)
    while search.untried[depth]:
        options = search.untried[depth]
        paths *= popcount(options)
        nodes += paths
        for _ in range(random_below(rng, popcount(options))):
            options &= options - 1
        col = search.free_columns[lowest_bit_index(options)]
        columns[search.rows[depth, search.chosen[depth]]] = col
        _place(search, size, depth, col)
        depth += 1
        choose_row(search, size, depth)
    completions = paths if depth == size else 0.0
    return depth, nodes, completions
