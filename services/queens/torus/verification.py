"""Checks every solution that the torus's search finds. It shares no code with that search."""

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import kernel
from services.queens.board import Board

Solutions = NDArray[np.uint8]
"""Each row of the array is a solution, as the column of each queen."""


def verified(solutions: Solutions) -> Solutions:
    """Return the same solutions, or raise RuntimeError if any is not a solution of the torus."""
    if not _are_solutions(solutions):
        raise RuntimeError("the search of a torus gave a board that is not a solution")
    return solutions


def obeying(board: Board, solutions: Solutions) -> Solutions:
    """Return the same solutions, or raise RuntimeError if any lacks a fixed queen or uses a blocked square."""
    keep_fixed = all((solutions[:, row] == col).all() for row, col in board.fixed)
    if not keep_fixed or any((solutions[:, row] == col).any() for row, col in board.blocked):
        raise RuntimeError("the search of a torus gave a solution of another board")
    return solutions


@kernel
def _are_solutions(solutions: Solutions) -> bool:
    """Say whether every board has a queen on each line of the torus.

    Diagonals are gathered as on a flat board, where there are 2n of each kind, and the two halves are then
    overlaid.
    """
    count, n = solutions.shape
    every_line = (1 << n) - 1
    for index in range(count):
        columns = diagonals = antidiagonals = 0
        for row in range(n):
            col = int(solutions[index, row])
            columns |= 1 << col
            diagonals |= 1 << (row - col + n)
            antidiagonals |= 1 << (row + col)
        diagonals |= diagonals >> n
        antidiagonals |= antidiagonals >> n
        if (columns & diagonals & antidiagonals & every_line) != every_line:
            return False
    return True
