"""Counts the solutions that a rotation of the board leaves unchanged, and from them the symmetry classes."""

import numpy as np

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.queens.search.orbits import (
    EXHAUSTED,
    ROWS,
    STEPS_BETWEEN_CHECKPOINTS,
    UNTRIED,
    Numbers,
    OrbitSearch,
    Rotation,
    new_search,
    next_solution,
    orbits_of,
)


def classes_by_size(n: int, total: int, half_turn: int, quarter_turn: int) -> dict[int, int]:
    """Return how many symmetry classes there are of each size.

    Only a lone queen is its own mirror image, so turns alone make a class smaller than eight.
    """
    if n == 1:
        return {8: 0, 4: 0, 2: 0, 1: total}
    return {8: (total - half_turn) // 8, 4: (half_turn - quarter_turn) // 4, 2: quarter_turn // 2, 1: 0}


def check_classes(n: int, total: int, half_turn: int, quarter_turn: int) -> None:
    """Raise ValueError unless the solutions fall into whole classes, which seven in eight wrong counts do not."""
    classes = classes_by_size(n, total, half_turn, quarter_turn)
    solutions = sum(size * number for size, number in classes.items())
    if min(classes.values()) < 0 or solutions != total:
        counts = f"{total:,} solutions, {half_turn:,} half-turn and {quarter_turn:,} quarter-turn"
        raise ValueError(f"{counts}, make no whole classes")


def piece_count(n: int) -> int:
    """Return how many pieces the search has.

    A piece is a column for the first orbit, in the left half of the top row, and a column for the second orbit.
    """
    return (n + 1) // 2 * n


def count_unchanged(n: int, rotation: Rotation, pieces: range, checkpoint: Checkpoint = carry_on) -> int:
    """Count the solutions in `pieces`, and their mirror images, that `rotation` leaves unchanged."""
    if n == 1:
        return len(pieces)
    orbits, safe_squares = orbits_of(n, rotation)
    search = new_search(orbits, safe_squares.copy())
    numbers = np.array(pieces, np.int64)
    total, done, depth = 0, 0, EXHAUSTED
    while done < len(pieces):
        checkpoint()
        found, done, depth = _count(search, safe_squares, numbers, done, depth)
        total += found
    return 2 * total


@borrowing_kernel
def _count(search: OrbitSearch, safe_squares: Numbers, pieces: Numbers, done: int, depth: int) -> tuple[int, int, int]:
    """Search until a checkpoint is due. Return the solutions found, the pieces now done, and the depth."""
    found, steps = 0, STEPS_BETWEEN_CHECKPOINTS
    while done < len(pieces) and steps > 0:
        if depth == EXHAUSTED:
            _start_piece(search, safe_squares, pieces[done])
            depth = 0
        is_solution, depth, steps = next_solution(search, depth, steps)
        found += is_solution
        done += depth == EXHAUSTED
    return found, done, depth


@inlined
def _start_piece(search: OrbitSearch, safe_squares: Numbers, piece: int) -> None:
    """Leave only this piece's squares open in the first two rows that the search will fill."""
    n = len(safe_squares)
    first_col, second_col = divmod(piece, n)
    for row in range(n):
        search.open_squares[row] = safe_squares[row]
    search.stack[0, UNTRIED] = safe_squares[0] & (1 << first_col)
    second_row = lowest_bit_index(~search.orbits[0, first_col, ROWS])
    if second_row < n:
        search.open_squares[second_row] &= 1 << second_col
    elif second_col > 0:  # the first orbit fills the board, and only one piece may count it
        search.stack[0, UNTRIED] = 0
