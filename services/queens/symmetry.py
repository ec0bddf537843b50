"""The eight rotations and mirrors of a board, and the class that they make of each solution."""

from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from services.compiled import inlined, kernel

Solutions = NDArray[np.unsignedinteger[Any]]
Columns = NDArray[np.uint32]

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

# A move is up to three steps, in this order.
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
    symmetries: NDArray[np.uint8]
    sizes: NDArray[np.uint8]


def classify(solutions: NDArray[np.integer[Any]]) -> Classes:
    """`solutions` has shape (solutions, n) and is 0-based. The representatives have the smallest type that fits."""
    count, n = solutions.shape
    if count and not 0 <= solutions.min() <= solutions.max() < n:
        raise ValueError("a queen is off the board")
    columns = np.require(solutions, np.uint32, ["C", "A", "W"])
    representatives = np.empty_like(columns)
    symmetries, sizes = np.empty(count, np.uint8), np.empty(count, np.uint8)
    _classify(columns, np.zeros(n, np.uint32), representatives, symmetries, sizes)
    return Classes(representatives.astype(np.min_scalar_type(n - 1), copy=False), symmetries, sizes)


@kernel
def _classify(
    solutions: Columns, transposed: Columns, representatives: Columns, symmetries: Solutions, sizes: Solutions
) -> None:
    count, n = solutions.shape
    for at in range(count):
        solution = solutions[at]
        for row in range(n):
            transposed[solution[row]] = row
        symmetry, ties = _smallest_image(solution, transposed)
        for row in range(n):
            representatives[at, row] = _moved_column(solution, transposed, UNDOING[symmetry], row)
        symmetries[at], sizes[at] = symmetry, len(UNDOING) // ties


@inlined
def _smallest_image(solution: Columns, transposed: Columns) -> tuple[int, int]:
    """The first symmetry whose undoing gives the smallest image, and how many give that image."""
    best, ties = 0, 1
    for symmetry in range(1, len(UNDOING)):
        order = _compare(solution, transposed, UNDOING[symmetry], UNDOING[best])
        if order < 0:
            best, ties = symmetry, 1
        elif order == 0:
            ties += 1
    return best, ties


@inlined
def _compare(solution: Columns, transposed: Columns, move: int, other: int) -> int:
    order = row = 0
    while order == 0 and row < len(solution):
        order = _moved_column(solution, transposed, move, row) - _moved_column(solution, transposed, other, row)
        row += 1
    return order


@inlined
def _moved_column(solution: Columns, transposed: Columns, move: int, row: int) -> Any:
    last = len(solution) - 1
    source = np.uintp(last - row if move & FLIP_ROWS else row)
    across, down = np.int64(solution[source]), np.int64(transposed[source])
    col = down if move & TRANSPOSE else across
    return last - col if move & FLIP_COLUMNS else col
