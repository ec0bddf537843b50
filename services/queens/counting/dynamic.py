"""Counts solutions by dynamic programming, after Rivin and Zabih: merge partial boards that leave the same lines open.

How a partial board can be completed depends only on which lines are still open, and not on where its queens stand.
So the count goes down the board a row at a time, and keeps each set of open lines once, as a *state*, with the number
of *ways* to reach it. It never visits a solution, and pays for that with memory.

A line is open while it crosses a square that a queen could still take. A state is three masks of the lines that are
closed, as they cross the next row. Column `c` is bit `c`, so going down a row shifts the diagonals up by one bit, and
the antidiagonals down:

    . Q . . .      columns        . x . . .
                   diagonals      . . x . .
    the next row   antidiagonals  x . . . .

A line with no queen is closed too, once other queens attack all of its squares. That merges many more boards.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.compiled import borrowing_kernel, inlined
from services.queens.board import Board, lines_through
from services.queens.search.estimates import estimate_board

Masks = NDArray[np.int64]

STATES_A_STEP = 1 << 15
EMPTY = 0
WORD = (1 << 32) - 1

SLOTS_A_CHILD = 1.5
BYTES_A_STATE = 20
BYTES_A_SLOT = 4
SECONDS_A_NODE = 8e-8
SETUP_SECONDS = 1e-3


class States(NamedTuple):
    """A hash table. `slots` hold EMPTY, or one more than a place in the other two arrays, which fill from the start."""

    lines: NDArray[np.uint32]  # [state] = columns, diagonals, antidiagonals
    ways: NDArray[np.int64]
    slots: NDArray[np.uint32]


def count_solutions(board: Board, checkpoint: Checkpoint = carry_on) -> int:
    """Count the solutions of a board whose side is at most 32."""
    if board.clash():
        return 0
    allowed = _allowed_squares(board)
    lines, ways = np.zeros((1, 3), np.uint32), np.ones(1, np.int64)  # the empty board
    for row in range(board.n):
        lines, ways = _next_row(lines, ways, allowed[row:], checkpoint)
    return int(ways.sum())


def dynamic_seconds(board: Board) -> float:
    return SETUP_SECONDS + SECONDS_A_NODE * estimate_board(board).nodes


def dynamic_bytes(board: Board) -> float:
    """Estimate two rows' states and one table, as if no boards merged. An open board needs about half of this."""
    widest_row = max(estimate_board(board).nodes_by_depth)
    return widest_row * (2 * BYTES_A_STATE + SLOTS_A_CHILD * BYTES_A_SLOT)


def _allowed_squares(board: Board) -> Masks:
    """List each row's squares: that of its fixed queen, or else those that are neither blocked nor attacked."""
    held = {line for queen in board.fixed for line in lines_through(queen)}
    blocked = set(board.blocked)
    allowed = np.zeros(board.n, np.int64)
    for row, col in np.ndindex(board.n, board.n):
        is_free = (row, col) not in blocked and held.isdisjoint(lines_through((row, col)))
        if is_free or (row, col) in board.fixed:
            allowed[row] |= 1 << col
    return allowed


def _next_row(
    lines: NDArray[np.uint32], ways: NDArray[np.int64], allowed: Masks, checkpoint: Checkpoint
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """Make the next row's states, telling the checkpoint of each growth before it happens.

    The table has room for every child, merged or not. Pages of it that are never written take no memory.
    """
    steps = [slice(start, start + STATES_A_STEP) for start in range(0, len(ways), STATES_A_STEP)]
    births = []
    for step in steps:
        checkpoint()
        taken = np.bitwise_or.reduce(lines[step], axis=1)
        births.append(int(np.bitwise_count(allowed[0] & ~taken).sum()))
    room = sum(births)
    slot_count = 1 + int(SLOTS_A_CHILD * room)
    fixed_bytes = (len(ways) * BYTES_A_STATE) + (slot_count * BYTES_A_SLOT)
    checkpoint(table_bytes=fixed_bytes)
    children = States(np.empty((room, 3), np.uint32), np.empty(room, np.int64), np.zeros(slot_count, np.uint32))
    size = 0
    for step, born in zip(steps, births, strict=True):
        checkpoint(table_bytes=fixed_bytes + ((size + born) * BYTES_A_STATE))
        size = _place_queens(lines[step], ways[step], allowed, children, size)
    return children.lines[:size], children.ways[:size]


@borrowing_kernel
def _place_queens(
    lines: NDArray[np.uint32], ways: NDArray[np.int64], allowed: Masks, children: States, size: int
) -> int:
    """Give each state a queen on each free square of the row `allowed[0]`. Return how many children there now are."""
    for state in range(len(ways)):
        columns, diagonals, antidiagonals = lines[state, 0], lines[state, 1], lines[state, 2]
        free = allowed[0] & ~np.int64(columns | diagonals | antidiagonals)
        while free:
            queen = free & -free
            free ^= queen
            child = (columns | queen, (diagonals | queen) << 1, (antidiagonals | queen) >> 1)
            is_alive, child = _simplified(child, allowed)
            if is_alive:
                size = _merge(children, size, child, ways[state])
    return size


@inlined
def _simplified(state: tuple[int, int, int], allowed: Masks) -> tuple[bool, tuple[int, int, int]]:
    """Tell whether every row of `allowed[1:]` has a free square, and return the one form that equal states share.

    In that form, every line that crosses no free square is marked as closed, whether or not it holds a queen.
    """
    columns, diagonals, antidiagonals = state
    open_columns = open_diagonals = open_antidiagonals = 0
    for down in range(len(allowed) - 1):
        free = allowed[1 + down] & ~(columns | (diagonals << down) | (antidiagonals >> down))
        if not free:
            return False, state
        open_columns |= free
        open_diagonals |= free >> down
        open_antidiagonals |= free << down
    return True, (~open_columns & WORD, ~open_diagonals & WORD, ~open_antidiagonals & WORD)


@inlined
def _merge(states: States, size: int, state: tuple[int, int, int], ways: int) -> int:
    """Add ways to a state, which may be new. Return how many states there now are."""
    columns, diagonals, antidiagonals = state
    slot = _hash(state, len(states.slots))
    while states.slots[slot] != EMPTY:
        place = states.slots[slot] - 1
        if (states.lines[place, 0], states.lines[place, 1], states.lines[place, 2]) == state:
            states.ways[place] += ways
            return size
        slot = slot + 1 if slot + 1 < len(states.slots) else 0
    states.lines[size, 0] = columns
    states.lines[size, 1] = diagonals
    states.lines[size, 2] = antidiagonals
    states.ways[size] = ways
    states.slots[slot] = size + 1
    return size + 1


@inlined
def _hash(state: tuple[int, int, int], bound: int) -> int:
    mixed = np.uint64(0)
    for mask in state:
        mixed = (mixed ^ np.uint64(mask)) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(((mixed >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]
