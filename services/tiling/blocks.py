"""A tiled board is a grid of blocks, each of which is made, stored and read by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from services.tiling.board import Cells, Window

BLOCK_SIDE = 256


@dataclass(frozen=True, eq=False)
class Pattern:
    """A block's inner tiles, numbered from 1. Blocks share a few patterns, and caches know each by its identity."""

    cells: Cells


class LooseSquare(NamedTuple):
    """A square of a tile that lies across blocks."""

    number: int
    row: int
    col: int


class Block(NamedTuple):
    """A block gives the number on each square of its `place`, and the squares of each tile that it `owns`.

    Tile k of its pattern is tile `shift + k` of the board. Whatever else those two answers need is in `loose`.
    """

    place: Window
    pattern: Pattern
    owns: range
    shift: int = 0
    loose: Sequence[LooseSquare] = ()

    def paint(self, cells: Cells, window: Window) -> None:
        """Fill in this block's part of `cells`, which are the squares of `window`."""
        part = self.place.overlap(window)
        inner = self.pattern.cells[part.inside(self.place)]
        target = cells[part.inside(window)]
        np.add(inner, self.shift, out=target)
        target[inner == 0] = 0
        for number, row, col in self.loose:
            if part.holds(row, col):
                target[row - part.top, col - part.left] = number

    def squares_of(self, numbers: range) -> NDArray[np.int64]:
        """Return a row of number, row and column for each square of these tiles, which the block must own."""
        inner = self.pattern.cells.ravel()
        first = max(1, numbers.start - self.shift)
        stop = numbers.stop - self.shift
        found = np.flatnonzero((inner >= first) & (inner < stop))
        rows, cols = np.divmod(found, self.place.width)
        within = np.column_stack([inner[found] + np.int64(self.shift), rows + self.place.top, cols + self.place.left])
        loose = np.array([square for square in self.loose if square.number in numbers], np.int64).reshape(-1, 3)
        squares = np.concatenate([within, loose])
        return squares[np.lexsort(squares.T[::-1])]


class Bands(NamedTuple):
    """One side of a board, cut into `before` bands of `step` squares, one of `middle`, and `after` more of `step`."""

    step: int
    before: int
    middle: int
    after: int

    @classmethod
    def whole(cls, length: int) -> "Bands":
        return cls(length, 0, length, 0)

    @property
    def total(self) -> int:
        return self.before + 1 + self.after

    def start(self, band: int) -> int:
        return band * self.step + (self.middle - self.step if band > self.before else 0)

    def size(self, band: int) -> int:
        return self.middle if band == self.before else self.step

    def holding(self, line: int) -> int:
        """Return the band that holds this row or column."""
        past_middle = line - self.start(self.before + 1)
        if past_middle < 0:
            return min(line // self.step, self.before)
        return self.before + 1 + (past_middle // self.step)

    def across(self, start: int, stop: int) -> range:
        return range(self.holding(start), self.holding(stop - 1) + 1)


class Layout(NamedTuple):
    """Blocks are indexed row by row. They own the tile numbers in that order too, or else `by_quadrants`."""

    rows: Bands
    cols: Bands
    by_quadrants: bool = False

    @property
    def blocks(self) -> int:
        return self.rows.total * self.cols.total

    def place(self, index: int) -> Window:
        row, col = divmod(index, self.cols.total)
        return Window(self.rows.start(row), self.cols.start(col), self.rows.size(row), self.cols.size(col))

    def under(self, window: Window) -> list[range]:
        """List the indexes of the blocks that a window shows, in as few runs as there can be."""
        rows = self.rows.across(window.top, window.bottom)
        cols = self.cols.across(window.left, window.right)
        stride = self.cols.total
        if len(cols) == stride:
            return [range(rows.start * stride, rows.stop * stride)]
        return [range(row * stride + cols.start, row * stride + cols.stop) for row in rows]

    def owner(self, place: int) -> int:
        """Return the index of the block that has this place, from 0, in the order of the tile numbers."""
        if not self.by_quadrants:
            return place
        bits = f"{place:032b}"  # each pair picks a quadrant: top or bottom, then left or right
        row = int(bits[::2], 2)
        col = int(bits[1::2], 2)
        return row * self.cols.total + col


class Tiling(Protocol):
    @property
    def layout(self) -> Layout: ...

    def block(self, index: int) -> Block: ...
