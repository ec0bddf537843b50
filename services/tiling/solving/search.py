"""Finds a tiling of a narrow board with any squares missing, or proves that there is none.

A set of profiles is one integer with a bit for each, so a move takes all of them along in a mask and a shift.
"""

from functools import cache

import numpy as np

from services.core.checkpoint import Checkpoint, carry_on
from services.tiling.board import Board
from services.tiling.marks import Marks, transposed
from services.tiling.profiles import Move, Sweep

ONLY_THE_EMPTY_PROFILE = 1


class DeadEnd(Exception):
    """No tiles cover everything up to `line`, which is a column of a wide board and a row of any other."""

    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def search(board: Board, checkpoint: Checkpoint = carry_on) -> Marks:
    if board.is_wide:
        return transposed(search(board.upright(), checkpoint))
    sweep = Sweep(board)
    row_starts = [ONLY_THE_EMPTY_PROFILE]
    for row in range(board.rows):
        checkpoint()
        row_starts.append(_cross_row(sweep, row, row_starts[row])[-1])
        if not row_starts[-1]:
            raise DeadEnd(row)
    return _trace_back(sweep, row_starts, checkpoint)


def search_seconds(board: Board) -> float:
    return board.rows * board.cols * (50e-6 + 4e-9 * 2.0 ** min(board.rows, board.cols))


def _cross_row(sweep: Sweep, row: int, profiles: int) -> list[int]:
    """List the profiles that can be reached at each square of a row, and after its last."""
    reached = [profiles]
    for square in range(row * sweep.cols, (row + 1) * sweep.cols):
        profiles = 0
        for move in sweep.moves(square):
            allowed = reached[-1] & _profiles_with(sweep.bits, move.mask, move.before)
            profiles |= (allowed << move.after) >> move.before  # adds `after - before` to each profile
        reached.append(profiles)
    return reached


@cache
def _profiles_with(bits: int, mask: int, value: int) -> int:
    """Return the set of all profiles whose bits under `mask` are `value`. Each other bit doubles it."""
    profiles = 1 << value
    for bit in range(bits):
        if not (mask & (1 << bit)):
            profiles |= profiles << (1 << bit)
    return profiles


def _trace_back(sweep: Sweep, row_starts: list[int], checkpoint: Checkpoint) -> Marks:
    """Find a tiling by crossing each row again, which takes far less memory than keeping every square's profiles."""
    marks = np.zeros(sweep.squares, np.uint8)
    profile = 0
    for row in reversed(range(sweep.rows)):
        checkpoint()
        reached = _cross_row(sweep, row, row_starts[row])
        for col in reversed(range(sweep.cols)):
            square = row * sweep.cols + col
            move = next(move for move in sweep.moves(square) if _leads_to(profile, move, reached[col]))
            profile += move.before - move.after
            if move.gap:
                marks[sweep.box(square, move.gap)] = move.gap
    return marks.reshape(sweep.rows, sweep.cols)


def _leads_to(profile: int, move: Move, reached: int) -> bool:
    """Tell whether `move` makes `profile` from one of the profiles `reached`."""
    if (profile & move.mask) != move.after:
        return False
    earlier = profile - move.after + move.before
    return bool((reached >> earlier) & 1)
