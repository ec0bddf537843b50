"""Finds the first solution in order, by Wirth's backtracking.

Each row tries its squares from the left, and takes the first one whose column, diagonal and antidiagonal are free.
A row that runs out of squares sends the search back to move the queen of the row above. For n=4:

    Q . . .      Q . . .      x Q . .
    x x Q .      x x x Q      x x x Q      x is a square that was tried and refused, or tried and given up.
    x x x x      x Q . .      Q . . .      The search tries 26 squares in all.
    . . . .      x x x x      x x Q .

The recursion is written as a loop, so that it can pause.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.queens.solving.partial_board import Columns, PartialBoard, is_closed
from services.queens.solving.search import Outcome, Search

EXHAUSTED = -1
SQUARES_PER_STEP = 1 << 22


class FreeLines(NamedTuple):
    columns: NDArray[np.bool_]
    diagonals: NDArray[np.bool_]  # by row - col + n - 1
    antidiagonals: NDArray[np.bool_]  # by row + col


def textbook(board: PartialBoard) -> Search:
    """Search the rows from the top, passing over those that hold a fixed queen."""
    rows, columns = board.rows, board.columns.copy()
    n = len(columns)
    free = FreeLines(np.zeros(n, bool), np.ones(2 * n - 1, bool), np.ones(2 * n - 1, bool))
    free.columns[columns[rows]] = True
    depth = col = squares_tried = 0
    while EXHAUSTED < depth < len(rows):
        depth, col, tried = _advance(free, board.closed, rows, columns, depth, col)
        squares_tried += tried
        yield
    return Outcome(None if depth == EXHAUSTED else columns, {"squares_tried": squares_tried})


@borrowing_kernel
def _advance(
    free: FreeLines, closed: NDArray[np.uint8], rows: NDArray[np.uint32], columns: Columns, depth: int, col: int
) -> tuple[int, int, int]:
    """Go on from column `col` of `rows[depth]`. Return where to go on next time, and how many squares were tried."""
    n = len(columns)
    tried = 0
    while EXHAUSTED < depth < len(rows) and tried < SQUARES_PER_STEP:
        row = rows[depth]
        while col < n:
            tried += 1
            if _is_free(free, row, col) and not is_closed(closed, row, col):
                break
            col += 1
        if col < n:  # place a queen, and go down a row
            columns[row] = col
            _set_free(free, row, col, False)
            depth += 1
            col = 0
        else:  # go up a row, and lift its queen
            depth -= 1
            if depth != EXHAUSTED:
                row = rows[depth]
                _set_free(free, row, columns[row], True)
                col = columns[row] + 1
    return depth, col, tried


@inlined
def _is_free(free: FreeLines, row: int, col: int) -> bool:
    """Say whether a square's three lines are free. One test is far easier for the CPU to predict than three."""
    column, diagonal, antidiagonal = _lines_through(free, row, col)
    return free.columns[column] & free.diagonals[diagonal] & free.antidiagonals[antidiagonal]  # type: ignore[no-any-return]


@inlined
def _set_free(free: FreeLines, row: int, col: int, is_free: bool) -> None:
    column, diagonal, antidiagonal = _lines_through(free, row, col)
    free.columns[column] = is_free
    free.diagonals[diagonal] = is_free
    free.antidiagonals[antidiagonal] = is_free


@inlined
def _lines_through(free: FreeLines, row: int, col: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Return a square's column, diagonal and antidiagonal, unsigned to spare Numba's test for a negative index."""
    n = len(free.columns)
    return np.uint64(col), np.uint64(n - 1 + row - col), np.uint64(row + col)
