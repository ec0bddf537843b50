"""A board's search tree, and how to cut it into runs of solutions.

The root covers the positions from 0 to 1, and each node shares its interval equally among its children, left to right.
So a span of positions is a run of solutions in lexicographic order, and cutting one out needs no list of prefixes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from services.queens.board import Board


@dataclass(frozen=True)
class Tree:
    """The rows to fill, from the top, and the open squares of each. Column `c` is bit `c`."""

    rows: tuple[int, ...]
    open_squares: tuple[int, ...]

    @classmethod
    def of(cls, board: Board) -> "Tree":
        rows = rows_to_fill(board)
        masks = open_squares_of(board)
        tree = cls(rows, tuple(masks[row] for row in rows))
        if all(tree.open_squares):
            return tree
        return tree.keeping(0, 0)  # a search could take years to reach the row that has no open square

    def choices(self, depth: int) -> list[int]:
        mask = self.open_squares[depth]
        return [1 << col for col in range(mask.bit_length()) if mask & (1 << col)]

    def keeping(self, depth: int, squares: int) -> "Tree":
        masks = list(self.open_squares)
        masks[depth] &= squares
        return Tree(self.rows, tuple(masks))

    def with_queen(self, depth: int, queen: int) -> "Tree":
        return Tree(self.rows, _place(queen, self.rows[depth], self.rows, self.open_squares))

    def between(self, start: Fraction, stop: Fraction, depth: int = 0) -> Iterator["Tree"]:
        """Yield trees that hold, in order, the solutions whose intervals end after `start` and by `stop`."""
        if start >= stop:
            return
        if depth == len(self.rows):
            if stop == 1:
                yield self
            return
        choices = self.choices(depth)
        start, stop = start * len(choices), stop * len(choices)
        first, last = math.ceil(start), math.floor(stop)  # the children from `first` to `last - 1` lie wholly inside
        if start < first:
            child = self.with_queen(depth, choices[first - 1])
            yield from child.between(start % 1, min(stop - first + 1, Fraction(1)), depth + 1)
        if first < last:
            yield self.keeping(depth, sum(choices[first:last]))
        if first <= last < stop:
            yield from self.with_queen(depth, choices[last]).between(Fraction(0), stop % 1, depth + 1)


def rows_to_fill(board: Board) -> tuple[int, ...]:
    """List the rows that have no fixed queen, or the top row if all have one."""
    fixed_rows = {row for row, _ in board.fixed}
    return tuple(row for row in range(board.n) if row not in fixed_rows) or (0,)


def open_squares_of(board: Board) -> tuple[int, ...]:
    masks = [0 if board.clash() else (1 << board.n) - 1] * board.n
    for row, col in board.blocked:
        masks[row] &= ~(1 << col)
    rows = tuple(range(board.n))
    open_squares = tuple(masks)
    for row, col in board.fixed:
        open_squares = _place(1 << col, row, rows, open_squares)
    return open_squares


def _place(queen: int, queen_row: int, rows: tuple[int, ...], open_squares: tuple[int, ...]) -> tuple[int, ...]:
    distances = (abs(row - queen_row) for row in rows)
    return tuple(
        mask & (~(queen | (queen << distance) | (queen >> distance)) if distance else queen)
        for mask, distance in zip(open_squares, distances, strict=True)
    )
