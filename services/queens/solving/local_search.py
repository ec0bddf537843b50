"""Finds one solution by greedy filling and random repair, after Sosič and Gu. It cannot show that there is none.

`columns` is always a permutation. The queens of `rows[:settled]` attack no other settled queen; the remaining rows
are loose, and the columns they hold are spare. The functions name a queen by her index in `rows`.

    index          0  1  2 | 3  4
    rows           0  1  4 | 3  2      settled = 3
    their columns  1  3  2 | 0  4      rows 3 and 2 are loose, and columns 0 and 4 are spare
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.random_numbers import Rng, random_below, seeded_rng
from services.queens.solving.partial_board import Columns, PartialBoard, is_closed
from services.queens.solving.search import Outcome, Search

NOWHERE = -1
MOST_RUNS = 1 << 14


class Queens(NamedTuple):
    columns: Columns
    rows: NDArray[np.uint32]
    closed: NDArray[np.uint8]
    held: NDArray[np.int64]  # a bit for each diagonal and antidiagonal with a settled queen: 5 MB at n=10,000,000
    squares_tried: NDArray[np.int64]  # one element, so that kernels can change it
    rng: Rng


def local_search(board: PartialBoard, seed: int) -> Search:
    """Settle queens until none is loose. This reorders `board.columns` and `board.rows` in place."""
    lines = 4 * len(board.columns)
    held = np.zeros(lines // 64 + 1, np.int64)
    squares_tried = np.zeros(1, np.int64)
    queens = Queens(board.columns, board.rows, board.closed, held, squares_tried, seeded_rng(seed))
    size = len(queens.rows)
    work = board.work_per_step
    for start in range(0, size, work):
        if start:
            yield
        _shuffle(queens, start, min(start + work, size))
    settled, cursor = _advance(queens, 0, 0, work)
    while settled < size:
        yield
        settled, cursor = _advance(queens, settled, cursor, work)
    return Outcome(queens.columns, {"squares_tried": int(queens.squares_tried[0])})


@borrowing_kernel
def _shuffle(queens: Queens, start: int, stop: int) -> None:
    """Shuffle the columns from index `start` to `stop` in among those before them.

    A large board's columns move in shuffled runs, so that this and the sweeps that follow stay in the cache.
    """
    run = 1 + len(queens.rows) // MOST_RUNS
    for first in range(start, stop, run):
        home = random_below(queens.rng, first // run + 1) * run
        for step in range(min(run, stop - first)):
            _swap_columns(queens, first + step, home + step)
            _swap_columns(queens, home + step, home + random_below(queens.rng, step + 1))


@borrowing_kernel
def _advance(queens: Queens, settled: int, cursor: int, work: int) -> tuple[int, int]:
    """Settle queens until `work` is spent, and return the new `settled` and `cursor`.

    The spare columns are already shuffled, so `cursor` sweeps them in order. A random probe would miss the cache.
    """
    size = len(queens.rows)
    while settled < size and work > 0:
        found, probes = _first_fit(queens, settled, settled, size, max(cursor, settled), True)
        queens.squares_tried[0] += probes
        if found == NOWHERE:
            settled, more_probes = _repair(queens, settled)
            probes += more_probes
        else:
            _swap_columns(queens, settled, found)
            _toggle_diagonals(queens, settled)
            settled += 1
            cursor = found + 1
        work -= probes
    return settled, cursor


@inlined
def _first_fit(queens: Queens, loose: int, start: int, stop: int, index: int, keeps_row: bool) -> tuple[int, int]:
    """Go round from `start` to `stop`, beginning at `index`. Return the first index that fits, and the probes made.

    With `keeps_row`, an index fits if its column is safe in the loose queen's row. Without it, an index fits if its
    row is safe in the loose queen's column.
    """
    row, col = _square(queens, loose)
    for probe in range(stop - start):
        if index >= stop:
            index = start
        other_row, other_col = _square(queens, index)
        square = (row, other_col) if keeps_row else (other_row, col)
        if _is_safe(queens, square[0], square[1]):
            return index, probe + 1
        index += 1
    return NOWHERE, stop - start


@borrowing_kernel
def _repair(queens: Queens, settled: int) -> tuple[int, int]:
    """Slide a settled queen into a loose row or a spare column, and return the new `settled` and the work done.

    When no queen can slide, and now and then anyway, this evicts some queens instead.
    """
    size = len(queens.rows)
    loose = settled + random_below(queens.rng, size - settled)
    keeps_row = random_below(queens.rng, 2) == 0
    first = random_below(queens.rng, settled)
    found, probes = _first_fit(queens, loose, 0, settled, first, keeps_row)
    queens.squares_tried[0] += probes
    if found == NOWHERE or random_below(queens.rng, size) == 0:
        return _evict(queens, settled, loose, keeps_row), probes + 2 * size
    _toggle_diagonals(queens, found)
    _swap_columns(queens, found, loose)
    if keeps_row:
        _swap(queens.rows, found, loose)
    _toggle_diagonals(queens, found)
    _swap(queens.rows, settled, loose)
    return settled, probes


@inlined
def _evict(queens: Queens, settled: int, loose: int, keeps_row: bool) -> int:
    """Put a queen on any open square of the loose row or spare column, and loosen those that attack it."""
    row, col = _any_open_square(queens, loose, keeps_row)
    if row == NOWHERE:
        return settled
    for index in range(settled - 1, -1, -1):
        other_row, other_col = _square(queens, index)
        if other_row == row or other_col == col or abs(other_row - row) == abs(other_col - col):
            _toggle_diagonals(queens, index)
            settled -= 1
            _swap(queens.rows, index, settled)
    _settle_on(queens, settled, row, col)
    return settled + 1


@inlined
def _any_open_square(queens: Queens, loose: int, keeps_row: bool) -> tuple[int, int]:
    """Return a square that is not closed in the loose queen's row or column, looking from a random start."""
    size = len(queens.rows)
    row, col = _square(queens, loose)
    first = random_below(queens.rng, size)
    for index in range(first, first + size):
        other_row, other_col = _square(queens, index % size)
        square = (row, other_col) if keeps_row else (other_row, col)
        if not is_closed(queens.closed, square[0], square[1]):
            return square
    return NOWHERE, NOWHERE


@inlined
def _settle_on(queens: Queens, settled: int, row: int, col: int) -> None:
    """Bring this loose row and this spare column to the index `settled`, and mark the queen's diagonals."""
    for index in range(settled, len(queens.rows)):
        if queens.rows[index] == row:
            _swap(queens.rows, settled, index)
    for index in range(settled, len(queens.rows)):
        if queens.columns[queens.rows[index]] == col:
            _swap_columns(queens, settled, index)
    _toggle_diagonals(queens, settled)


@inlined
def _square(queens: Queens, index: int) -> tuple[int, int]:
    row = queens.rows[index]
    return np.int64(row), np.int64(queens.columns[row])  # type: ignore[return-value]


@inlined
def _lines_through(queens: Queens, row: int, col: int) -> tuple[int, int]:
    """Return the bits of `held` for a square's diagonal and antidiagonal. The antidiagonals come first in it."""
    return 3 * len(queens.columns) + row - col, row + col


@inlined
def _is_safe(queens: Queens, row: int, col: int) -> bool:
    diagonal, antidiagonal = _lines_through(queens, row, col)
    on_diagonal = queens.held[diagonal >> 6] >> (diagonal & 63)
    on_antidiagonal = queens.held[antidiagonal >> 6] >> (antidiagonal & 63)
    is_attacked = (on_diagonal | on_antidiagonal) & 1
    return not is_attacked and not is_closed(queens.closed, row, col)


@inlined
def _toggle_diagonals(queens: Queens, index: int) -> None:
    row, col = _square(queens, index)
    for line in _lines_through(queens, row, col):
        queens.held[line >> 6] ^= 1 << (line & 63)


@inlined
def _swap_columns(queens: Queens, index: int, other: int) -> None:
    _swap(queens.columns, queens.rows[index], queens.rows[other])


@inlined
def _swap(values: NDArray[np.uint32], first: int, second: int) -> None:
    values[first], values[second] = values[second], values[first]
