"""A board to tile, and a rectangle of its squares."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square

Cells = NDArray[np.uint32]
"""The number of the tile on each square of a rectangle, or 0 where there is none."""


@dataclass(frozen=True)
class Board:
    rows: int
    cols: int
    missing: tuple[Square, ...] = ()

    @property
    def squares_to_cover(self) -> int:
        return self.rows * self.cols - len(self.missing)

    @property
    def is_wide(self) -> bool:
        return self.cols > self.rows

    def upright(self) -> "Board":
        """Return this board, transposed if it is wider than it is tall."""
        if not self.is_wide:
            return self
        return Board(self.cols, self.rows, tuple(sorted((col, row) for row, col in self.missing)))


class Window(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    @property
    def bottom(self) -> int:
        """Return the row after the last."""
        return self.top + self.height

    @property
    def right(self) -> int:
        """Return the column after the last."""
        return self.left + self.width

    @property
    def squares(self) -> int:
        return self.height * self.width

    def holds(self, row: int, col: int) -> bool:
        return self.top <= row < self.bottom and self.left <= col < self.right

    def overlap(self, other: "Window") -> "Window":
        top, left = max(self.top, other.top), max(self.left, other.left)
        return Window(top, left, min(self.bottom, other.bottom) - top, min(self.right, other.right) - left)

    def grown(self) -> "Window":
        """Return the window with one more square on every side."""
        return Window(self.top - 1, self.left - 1, self.height + 2, self.width + 2)

    def inside(self, outer: "Window") -> tuple[slice, slice]:
        """Say where this window lies in an array of `outer`'s squares."""
        top, left = self.top - outer.top, self.left - outer.left
        return slice(top, top + self.height), slice(left, left + self.width)
