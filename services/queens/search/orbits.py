"""Searches for the solutions that a rotation of the board leaves unchanged. Counts and lists of them both use it.

Such a solution is made of *orbits*: a queen together with her images under the rotation. On a 4 × 4 board, the orbit of
(0, 1) under a quarter turn is a whole solution:

    . Q . .
    . . . Q
    Q . . .
    . . Q .

The search places one orbit at a time, in the topmost empty row and from the left. Every row above that one is already
filled, so solutions come in lexicographic order. The queens are always symmetric, so a safe square has safe images.
"""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined
from services.kernels.vectors.bits import lowest_bit_index

Numbers = NDArray[np.int64]
Rotation = Literal["half_turn", "quarter_turn"]

ORBIT_QUEENS: dict[Rotation, int] = {"half_turn": 2, "quarter_turn": 4}

ROWS, COLS, ANTIDIAGONALS, DIAGONALS = range(4)
KINDS_OF_LINE = 4
UNTRIED, PLACED = 4, 5

EXHAUSTED = -1  # as a depth
STEPS_BETWEEN_CHECKPOINTS = 5_000_000


class OrbitSearch(NamedTuple):
    orbits: Numbers
    """At `[row, col]`, the lines that this square's orbit holds, as a set of bits for each kind of line."""
    open_squares: Numbers
    """For each row, a bit for each square whose orbit may be placed."""
    stack: Numbers
    """At each depth: the lines that queens hold, then the first empty row's UNTRIED squares and its PLACED column."""


def new_search(orbits: Numbers, open_squares: Numbers) -> OrbitSearch:
    """Make a search that is ready to run from depth 0."""
    stack = np.zeros((len(open_squares) + 1, PLACED + 1), np.int64)
    stack[0, UNTRIED] = open_squares[0]
    return OrbitSearch(orbits, open_squares, stack)


@cache
def orbits_of(n: int, rotation: Rotation) -> tuple[Numbers, Numbers]:
    """Return the lines of each square's orbit, and for each row the squares whose orbits do not attack themselves."""
    queens = ORBIT_QUEENS[rotation]
    row, col = np.indices((n, n))
    rows = np.stack([row, col, n - 1 - row, n - 1 - col])  # each quarter turn takes a square's column for its row
    cols = np.roll(rows, -1, axis=0)
    lines = np.stack([rows, cols, rows + cols, n - 1 - rows + cols], axis=-1)
    orbits = np.bitwise_or.reduce(1 << lines[:: 4 // queens])
    is_centre = (2 * row == n - 1) & (2 * col == n - 1)  # her images are herself
    is_safe = (np.bitwise_count(orbits) == queens).all(axis=-1) | is_centre
    return np.ascontiguousarray(orbits), is_safe @ (1 << np.arange(n))


@inlined
def next_solution(search: OrbitSearch, depth: int, steps: int) -> tuple[bool, int, int]:
    """Search on from `depth`, until the stack holds a solution or so many orbits have been placed.

    Return whether it holds one, the depth to resume at or EXHAUSTED, and the steps that are left.
    """
    orbits, open_squares, stack = search
    n = len(open_squares)
    while depth != EXHAUSTED and steps > 0:
        untried = stack[depth, UNTRIED]
        if not untried:
            depth -= 1
            continue
        steps -= 1
        row, col = lowest_bit_index(~stack[depth, ROWS]), lowest_bit_index(untried)
        stack[depth, UNTRIED] = untried & (untried - 1)
        stack[depth, PLACED] = col
        for kind in range(KINDS_OF_LINE):
            stack[depth + 1, kind] = stack[depth, kind] | orbits[row, col, kind]
        row = lowest_bit_index(~stack[depth + 1, ROWS])
        if row == n:
            return True, depth, steps
        depth += 1
        on_diagonals = (stack[depth, ANTIDIAGONALS] >> row) | (stack[depth, DIAGONALS] >> (n - 1 - row))
        stack[depth, UNTRIED] = open_squares[row] & ~(stack[depth, COLS] | on_diagonals)
    return False, depth, steps
