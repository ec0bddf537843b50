"""Finds every pandiagonal Latin square of one order, with its first row in order.

Symbol 0 stands on (0, 0), which the torus's linear maps leave in place. If such a map takes one of that symbol's
candidates to another, it takes the squares with the one to the squares with the other. So only one candidate of each
family is searched, and the other squares are its squares' images. Every one of them is then checked.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.latin.exact_cover import candidates_of, covers_with
from services.latin.verification import Cells, is_pandiagonal_latin
from services.queens.torus.shapes import linear_maps

Matrix = NDArray[np.int64]

LARGEST_N = 13  # the next is 17, where each symbol has 8,276 candidates to 13's 348


def search_seconds(n: int) -> float:
    """Estimate the CPU time of `every_square`. Below the largest order, a symbol has at most eight candidates."""
    return 2.0 if n == LARGEST_N else 0.005


def every_square(n: int, checkpoint: Checkpoint) -> list[Cells]:
    """Return every square of order n, verified. The order must be prime to 6."""
    squares = []
    for first, matrices in _families(n):
        for cover in covers_with(n, first, checkpoint):
            squares += [_square(cover, matrix) for matrix in matrices]
    if not all(is_pandiagonal_latin(square, checkpoint) for square in squares):
        raise RuntimeError("the exact cover gave a square that is not pandiagonal and Latin")
    if len({square.tobytes() for square in squares}) < len(squares):
        raise RuntimeError("the exact cover gave a square twice")
    return squares


def _families(n: int) -> Iterator[tuple[int, list[Matrix]]]:
    """Yield the first of each family of symbol 0's candidates, with a map that takes it to each member."""
    seen: set[bytes] = set()
    for candidate, solution in enumerate(candidates_of(n).solutions[0]):
        if solution.tobytes() not in seen:
            members = {_moved(solution[None], matrix).tobytes(): matrix for matrix in linear_maps(n)}
            seen.update(members)
            yield candidate, list(members.values())


def _moved(solutions: NDArray[np.uint8], matrix: Matrix) -> NDArray[np.uint8]:
    """Return the images of these solutions under a linear map."""
    count, n = solutions.shape
    rows, cols = np.arange(n), solutions.astype(np.int64)
    moved_rows = (rows * matrix[0, 0] + cols * matrix[1, 0]) % n
    moved_cols = (rows * matrix[0, 1] + cols * matrix[1, 1]) % n
    moved = np.empty_like(solutions)
    moved[np.arange(count)[:, None], moved_rows] = moved_cols
    return moved


def _square(cover: NDArray[np.uint8], matrix: Matrix) -> Cells:
    """Make the square of a cover's image, in which each solution's symbol is the column of its top queen, from 1."""
    n = len(cover)
    solutions = _moved(cover, matrix)
    cells = np.zeros((n, n), np.uint32)
    cells[np.arange(n), solutions] = solutions[:, :1] + 1
    return cells
