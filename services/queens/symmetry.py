"""The eight rotations and mirrors of a board, and the class that they make of each solution.

A class's representative is its lexicographically least solution. This class has two, as a quarter turn changes neither:

    . Q . .        . . Q .
    . . . Q        Q . . .
    Q . . .        . . . Q
    . . Q .        . Q . .
    identity       mirror_left_right
"""

from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined, kernel

Solutions = NDArray[np.unsignedinteger[Any]]
Columns = NDArray[np.uint32]
Bytes = NDArray[np.uint8]

Symmetry = Literal[
    "identity",
    "rotate90",
    "rotate180",
    "rotate270",
    "mirror_left_right",
    "mirror_top_bottom",
    "transpose",
    "antitranspose",
]
SYMMETRIES: tuple[Symmetry, ...] = get_args(Symmetry)

# A move is up to three steps, a bit for each, taken in this order.
TRANSPOSE, FLIP_ROWS, FLIP_COLUMNS = 1, 2, 4
UNDOING = (
    0,
    TRANSPOSE | FLIP_ROWS,
    FLIP_ROWS | FLIP_COLUMNS,
    TRANSPOSE | FLIP_COLUMNS,
    FLIP_COLUMNS,
    FLIP_ROWS,
    TRANSPOSE,
    TRANSPOSE | FLIP_ROWS | FLIP_COLUMNS,
)
"""The move that undoes each of SYMMETRIES."""


class Classes(NamedTuple):
    """For each solution: the smallest of its class, the first of SYMMETRIES that takes that to it, and the size."""

    representatives: Solutions
    symmetries: Bytes
    sizes: Bytes


def classify(solutions: NDArray[np.integer[Any]]) -> Classes:
    """Find each solution's symmetry class.

    `solutions` has shape (solutions, n) and is 0-based. The representatives have the smallest type that fits.
    """
    count, n = solutions.shape
    if count and not 0 <= solutions.min() <= solutions.max() < n:
        raise ValueError("a queen is off the board")
    columns = np.require(solutions, np.uint32, ["C", "A", "W"])
    representatives = np.empty_like(columns)
    symmetries = np.empty(count, np.uint8)
    sizes = np.empty(count, np.uint8)
    _classify(columns, np.zeros((2, n), np.uint32), representatives, symmetries, sizes)
    return Classes(representatives.astype(np.min_scalar_type(n - 1), copy=False), symmetries, sizes)


@kernel
def _classify(solutions: Columns, board: Columns, representatives: Columns, symmetries: Bytes, sizes: Bytes) -> None:
    """Fill in the last three arrays. `board` is scratch space of shape (2, n), for a solution and its transpose."""
    count, n = solutions.shape
    for at in range(count):
        for row in range(n):
            board[0, row] = solutions[at, row]
            board[TRANSPOSE, solutions[at, row]] = row
        best, ties = _least_image(board)
        for row in range(n):
            representatives[at, row] = _moved_column(board, UNDOING[best], row)
        symmetries[at] = best
        sizes[at] = len(UNDOING) // ties


@inlined
def _least_image(board: Columns) -> tuple[int, int]:
    """Return the first symmetry whose undoing gives the least solution, and how many give that same one."""
    best = 0
    ties = 1
    for symmetry in range(1, len(UNDOING)):
        order = _compare(board, UNDOING[symmetry], UNDOING[best])
        if order < 0:
            best = symmetry
            ties = 1
        elif order == 0:
            ties += 1
    return best, ties


@inlined
def _compare(board: Columns, move: int, other_move: int) -> int:
    """Negative if `move` gives the lexicographically lesser solution, and zero if both give the same."""
    for row in range(board.shape[1]):
        difference = _moved_column(board, move, row) - _moved_column(board, other_move, row)
        if difference:
            return difference
    return 0


@inlined
def _moved_column(board: Columns, move: int, row: int) -> int:
    """Return the column of this row's queen after the move."""
    last = board.shape[1] - 1
    source_row = (last - row) if (move & FLIP_ROWS) else row
    col: int = board[move & TRANSPOSE, np.uintp(source_row)]  # unsigned, so that Numba adds no test for a negative
    return (last - col) if (move & FLIP_COLUMNS) else col
