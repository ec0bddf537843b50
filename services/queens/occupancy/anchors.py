"""Finds an open board's occupancy from about an eighth of its solutions.

Every solution has a queen in the column just left of the middle. The squares in the upper half of that column are the
anchors. Here are those of n=6, numbered from 0, with their images under the eight symmetries:

    . . 0 0 . .
    . . 1 1 . .
    0 1 2 2 1 0
    0 1 2 2 1 0
    . . 1 1 . .
    . . 0 0 . .

Take the lowest number that a solution has a queen on. Some symmetry moves that queen to the anchor itself. So tree `i`
has a queen on anchor `i` and none on a lower number, and each solution found there is added with all its images.
Where `k` symmetries would have done, the trees hold the solution's class `k` times as often, so it weighs 1 / k.

Any column would serve. A central queen attacks the most squares, and so leaves the smallest trees.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square
from services.queens.listing.selection import Selection
from services.queens.occupancy.tally import Cells, add_queens
from services.queens.search.tree import Tree

WHOLE = 24
"""The weight that stands for 1. It is a multiple of every `k`, which is 1, 2, 3, 4 or 8."""


class Anchored(Selection):
    """The solutions of an open, flat board that lie in the trees of its anchors."""

    @property
    def is_halved(self) -> bool:
        return False

    def roots(self) -> list[Tree]:
        n = self.board.n
        col = _anchor_column(n)
        tree, roots = Tree.of(self.board), []
        for row in range((n + 1) // 2):
            roots.append(tree.with_queen(row, 1 << col))
            for closed_row, closed_col in _images((row, col), n):
                tree = tree.keeping(closed_row, ~(1 << closed_col))
        return roots


def weighted_tally(n: int, pieces: Iterable[NDArray[np.uint8]]) -> Cells:
    """Add up the weights of the solutions through each square. Each piece is from one tree of `Anchored`."""
    cells = np.zeros((n, n), np.int64)
    col = _anchor_column(n)
    for piece in pieces:
        anchor = piece[:, 0].tolist().index(col), col
        symmetries = np.zeros(piece.shape[1], np.uint8)
        for image_row, image_col in _images(anchor, n):
            symmetries += piece[image_row] == image_col
        add_queens(piece, WHOLE // symmetries, cells)
    return cells


def with_images(weights: Cells) -> Cells:
    """Turn the sum of all weighted tallies into the occupancy. Raise ValueError if that leaves part of a solution."""
    turned = np.sum([np.rot90(weights, turns) for turns in range(4)], axis=0)
    cells: Cells = turned + turned.T
    if (cells % WHOLE).any():
        raise ValueError("the weights of the occupancy do not add up to whole solutions")
    return cells // WHOLE


def _anchor_column(n: int) -> int:
    return max(0, n // 2 - 1)


def _images(square: Square, n: int) -> list[Square]:
    """List where each of the eight symmetries takes a square, with any repeats."""
    row, col = square
    mirrored = [(down, across) for down in (row, n - 1 - row) for across in (col, n - 1 - col)]
    return mirrored + [(across, down) for down, across in mirrored]
