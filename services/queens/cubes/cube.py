"""A board of n^d squares, and queens on it.

A *position* is a square's d coordinates, each from 0 to n - 1. A queen moves along any direction whose steps are all
-1, 0 or 1: that is 8 directions on a flat board, 26 in a cube, and 3^d - 1 in general. The searches number the squares
in the order of their positions, so in a 4 × 4 × 4 cube, (1, 2, 3) is square 1 × 16 + 2 × 4 + 3 = 27.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.int64]
"""The coordinates of some squares, indexed by square and then by axis."""
Squares = NDArray[np.int64]
"""The numbers of some squares, in order."""


@dataclass(frozen=True)
class Cube:
    n: int
    dimensions: int

    @property
    def size(self) -> int:
        return int(self.n**self.dimensions)

    def positions(self, squares: Squares | None = None) -> Positions:
        """Return the positions of these squares, or of all."""
        numbers = np.arange(self.size) if squares is None else squares
        return np.column_stack(np.unravel_index(numbers, (self.n,) * self.dimensions))

    def numbers(self, positions: Positions) -> Squares:
        """Return the numbers of the squares at these positions.

        Given a direction in place of a position, this returns the change in number that one step makes.
        """
        return positions @ (self.n ** np.arange(self.dimensions - 1, -1, -1))

    def directions(self) -> Positions:
        return np.array([steps for steps in product((-1, 0, 1), repeat=self.dimensions) if any(steps)])
