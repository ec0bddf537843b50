"""Textbook backtracking, one step at a time: rows from the top, and columns from the left."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from services.core.squares import Square

Action = Literal["place", "remove"]


class Step(NamedTuple):
    action: Action
    square: Square


def backtracking_steps(n: int) -> Iterator[Step]:
    """Yield the steps up to the last queen of the first solution, or to an empty board if there is none."""
    for step in _steps_from(n, 0, 0, 0, 0):
        yield step
        if is_solving(step, n):
            return


def is_solving(step: Step, n: int) -> bool:
    return step.action == "place" and step.square[0] == n - 1


def _steps_from(n: int, row: int, columns: int, diagonals: int, antidiagonals: int) -> Iterator[Step]:
    """Yield the steps from `row` down. Each mask has a bit for each column that is attacked along such a line.

    One row further down, a diagonal is one column to the right, and an antidiagonal one to the left.
    """
    free = ~(columns | diagonals | antidiagonals) & ((1 << n) - 1)
    while free:
        queen = free & -free  # the lowest bit
        free ^= queen
        square = row, queen.bit_length() - 1
        diagonals_below = (diagonals | queen) << 1
        antidiagonals_below = (antidiagonals | queen) >> 1
        yield Step("place", square)
        yield from _steps_from(n, row + 1, columns | queen, diagonals_below, antidiagonals_below)
        yield Step("remove", square)
