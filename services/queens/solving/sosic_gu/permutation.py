"""The board that QS1 to QS4 work on, and their one move.

The columns are always a permutation, so queens can attack only along a diagonal or an antidiagonal. A line that
holds k queens has k - 1 *collisions*. With a count of the queens on each line, a swap is judged in constant time.

    . Q . .                          . Q . .
    . . . Q    swap rows 2 and 3     . . . Q     Rows 1 and 2 shared an antidiagonal.
    . . Q .    ---------------->     Q . . .     One collision becomes none, so the swap is kept.
    Q . . .                          . . Q .
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined
from services.kernels.random_numbers import Rng, seeded_rng
from services.queens.solving.partial_board import Columns

WORK_PER_STEP = 1 << 17


class Permutation(NamedTuple):
    """A board with a count of the queens on each line. The totals are arrays, so that kernels can change them."""

    columns: Columns
    diagonals: NDArray[np.uint8]  # queens on each, by row - col + n - 1. A random start puts about ten on the fullest
    antidiagonals: NDArray[np.uint8]  # by row + col
    collisions: NDArray[np.int64]
    swaps_tried: NDArray[np.int64]
    rng: Rng


def empty_permutation(n: int, seed: int) -> Permutation:
    diagonals, antidiagonals = np.zeros((2, 2 * n - 1), np.uint8)
    collisions, swaps_tried = np.zeros((2, 1), np.int64)
    return Permutation(
        np.arange(n, dtype=np.uint32), diagonals, antidiagonals, collisions, swaps_tried, seeded_rng(seed)
    )


@inlined
def queens_on_lines(queens: Permutation, row: int, col: int) -> int:
    """Count the queens on a square's diagonal plus those on its antidiagonal."""
    diagonal, antidiagonal = _lines_through(queens, row, col)
    return queens.diagonals[diagonal] + queens.antidiagonals[antidiagonal]  # type: ignore[no-any-return]


@inlined
def is_attacked(queens: Permutation, row: int) -> bool:
    """Say whether another queen attacks this row's. She herself counts once on each of her two lines."""
    return queens_on_lines(queens, row, queens.columns[row]) > 2


@inlined
def try_swap(queens: Permutation, row: int, partner: int) -> bool:
    """Swap the columns of two rows if that lowers the collisions, and say whether it did."""
    queens.swaps_tried[0] += 1
    if row == partner:
        return False
    before = queens.collisions[0]
    _swap(queens, row, partner)
    if queens.collisions[0] < before:
        return True
    _swap(queens, row, partner)
    return False


@inlined
def place(queens: Permutation, row: int, col: int) -> None:
    diagonal, antidiagonal = _lines_through(queens, row, col)
    queens.collisions[0] += (queens.diagonals[diagonal] > 0) + (queens.antidiagonals[antidiagonal] > 0)
    queens.diagonals[diagonal] += 1
    queens.antidiagonals[antidiagonal] += 1
    queens.columns[row] = col


@inlined
def _lift(queens: Permutation, row: int, col: int) -> None:
    diagonal, antidiagonal = _lines_through(queens, row, col)
    queens.diagonals[diagonal] -= 1
    queens.antidiagonals[antidiagonal] -= 1
    queens.collisions[0] -= (queens.diagonals[diagonal] > 0) + (queens.antidiagonals[antidiagonal] > 0)


@inlined
def _swap(queens: Permutation, row: int, partner: int) -> None:
    col = queens.columns[row]
    partner_col = queens.columns[partner]
    _lift(queens, row, col)
    _lift(queens, partner, partner_col)
    place(queens, row, partner_col)
    place(queens, partner, col)


@inlined
def _lines_through(queens: Permutation, row: int, col: int) -> tuple[np.uint64, np.uint64]:
    """Return a square's diagonal and antidiagonal, unsigned to spare Numba's test for a negative index."""
    n = len(queens.columns)
    return np.uint64(n - 1 + row - col), np.uint64(row + col)
