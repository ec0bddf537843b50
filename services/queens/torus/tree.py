"""The search tree of a torus: what placing a queen does, and how to cut the tree into pieces."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.kernels.vectors.lanes import LANES, load, store
from services.queens.board import Board
from services.queens.torus.polya import has_solution
from services.queens.torus.positions import (
    LINES,
    OPEN,
    ROWS,
    SQUARES,
    Position,
    Positions,
    empty_position,
    lone_queens,
    narrowest_line,
    queen_column,
    remove_square,
    remove_squares,
    squares_on_lines,
    wrapped,
)

NO_SHAPES = np.zeros((0, 0), np.int16)


class Rules(NamedTuple):
    """What kernels know of a torus. The last three fields serve the count by shapes, which `shapes.py` explains."""

    n: int
    lone_queens: Positions
    squares_on_lines: NDArray[np.uint16]
    shapes: NDArray[np.int16] = NO_SHAPES
    least_shape: int = 0
    pruned_queens: int = 0
    """Each of the first so many queens removes the squares that would make a shape below `least_shape` with it."""


def rules_of(n: int) -> Rules:
    return Rules(n, lone_queens(n), squares_on_lines(n))


def roots_of(board: Board) -> list[Position]:
    """Return the board's position in a list, or no position if Pólya's theorem or clashing queens rule it out."""
    if not has_solution(board.n) or board.clash():
        return []
    position = empty_position(board.n)
    rows, cols = np.array(board.blocked, np.int64).reshape(-1, 2).T
    remove_squares(position, board.n, rows.copy(), cols.copy())
    return [with_queens(rules_of(board.n), position, board.fixed)]


def with_queens(rules: Rules, position: Position, queens: Sequence[Square]) -> Position:
    for row, col in queens:
        position = with_queen(rules, position, row * rules.n + col)
    return position


def open_rows(position: Position) -> list[int]:
    rows: list[int] = np.flatnonzero(position[ROWS : ROWS + 32] & OPEN).tolist()
    return rows


@borrowing_kernel
def best_line(position: Position) -> int:
    """Return the open line with the fewest free squares. Filling it next keeps the tree small."""
    return narrowest_line(position, 0)


def children(rules: Rules, position: Position, line: int) -> list[Position]:
    """Return the positions that have one more queen, on each free square of an open line."""
    return [with_queen(rules, position, square) for square in free_squares(rules, position, line)]


def free_squares(rules: Rules, position: Position, line: int) -> list[int]:
    free = int(position[line])
    squares = rules.squares_on_lines[line, : rules.n].tolist()
    return [square for bit, square in enumerate(squares) if (free >> bit) & 1]


def piece_of(
    rules: Rules, roots: list[Position], piece: int, pieces: int, line_of: Callable[[Position], int] = best_line
) -> list[Position]:
    """Cut the trees under `roots` into so many pieces, in order, and give the roots of one.

    Seven pieces of three trees are three of the first tree, and two of each of the others.
    """
    while 0 < len(roots) < pieces:
        owner = piece * len(roots) // pieces
        first = math.ceil(Fraction(owner * pieces, len(roots)))
        stop = math.ceil(Fraction((owner + 1) * pieces, len(roots)))
        root = roots[owner]
        piece, pieces = piece - first, stop - first  # now counted within that one tree
        if not open_rows(root):
            return [root] if piece == 0 else []
        roots = children(rules, root, line_of(root))
    return roots[len(roots) * piece // pieces : len(roots) * (piece + 1) // pieces]


def with_queen(rules: Rules, position: Position, square: int) -> Position:
    child = position & rules.lone_queens[square * LINES : (square + 1) * LINES]
    if rules.pruned_queens and rules.n - len(open_rows(child)) <= rules.pruned_queens:
        remove_lesser_shapes(rules, child, 0, square)
    return child


@inlined
def place(rules: Rules, positions: Positions, parent: int, child: int, square: int) -> None:
    """Write at `child` the position at `parent` with one more queen."""
    for line in range(0, LINES, LANES):
        free = load(positions, parent + line) & load(rules.lone_queens, square * LINES + line)
        store(positions, child + line, free)


@borrowing_kernel
def remove_lesser_shapes(rules: Rules, positions: Positions, at: int, queen: int) -> None:
    """Remove each free square that would make a shape below `least_shape` with this queen and another."""
    n = rules.n
    queen_row, queen_col = queen // n, queen % n
    for other_row in range(n):
        if other_row == queen_row or positions[at + ROWS + other_row] & OPEN:
            continue
        other_col = queen_column(positions, at, other_row)
        shapes = rules.shapes[step_number(other_row - queen_row, other_col - queen_col, n)]
        for row in range(n):
            word = np.int64(positions[at + ROWS + row])
            free = word & SQUARES if word & OPEN else 0
            while free:
                col = lowest_bit_index(free)
                free &= free - 1
                if shapes[step_number(row - queen_row, col - queen_col, n)] < rules.least_shape:
                    remove_square(positions, at, n, row, col)


@inlined
def step_number(down: int, right: int, n: int) -> int:
    """Return the number of a step between two squares, which is that of the square it reaches from (0, 0)."""
    return wrapped(down, n) * n + wrapped(right, n)
