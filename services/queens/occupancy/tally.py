"""Adds up the queens on each square as solutions are listed, and keeps none of the solutions."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel

Cells = NDArray[np.int64]
"""Shape (n, n): the solutions that have a queen on each square."""


def tally(n: int, pieces: Iterable[NDArray[np.uint8]]) -> Cells:
    """Count the solutions through each square. Each piece has shape (n, solutions)."""
    cells = np.zeros((n, n), np.int64)
    for piece in pieces:
        add_queens(piece, np.ones(piece.shape[1], np.uint8), cells)
    return cells


def solutions_in(cells: Cells) -> int:
    """Return the number of solutions. Raise ValueError unless every row and column adds up to it."""
    totals = {*cells.sum(axis=0).tolist(), *cells.sum(axis=1).tolist()}
    if len(totals) != 1:
        raise ValueError("the rows and columns of the occupancy do not add up to one count")
    return int(totals.pop())


def add_queens(piece: NDArray[np.uint8], weights: NDArray[np.uint8], cells: Cells) -> None:
    """Add each solution's weight to the squares of its queens."""
    _add(np.ascontiguousarray(piece), weights, cells)


@borrowing_kernel
def _add(piece: NDArray[np.uint8], weights: NDArray[np.uint8], cells: Cells) -> None:
    # Rows are the inner loop: sorted solutions repeat a row's column, and each addition would wait for the last.
    n, count = piece.shape
    for at in range(count):
        weight = weights[at]
        for row in range(n):
            cells[row, piece[row, at]] += weight
