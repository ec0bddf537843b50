"""Says whether an answer is a solution. It shares no code with the searches."""

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint, carry_on
from services.queens.board import Board
from services.queens.solving.partial_board import Columns

ROWS_BETWEEN_CHECKPOINTS = 1 << 16


def is_solution(board: Board, columns: Columns, checkpoint: Checkpoint = carry_on) -> bool:
    """Say whether these columns, one for each row, are a solution of the board."""
    return (
        columns.shape == (board.n,)
        and int(columns.max()) < board.n
        and all(_count_lines(columns, slope, board.torus, checkpoint) == board.n for slope in (0, 1, -1))
        and (board.is_open or _obeys(board, columns.tolist()))
    )


def _count_lines(columns: Columns, slope: int, torus: bool, checkpoint: Checkpoint) -> int:
    """Count the lines of this slope that hold a queen."""
    n = len(columns)
    held: NDArray[np.bool_] = np.zeros(2 * n, bool)
    for start in range(0, n, ROWS_BETWEEN_CHECKPOINTS):
        checkpoint()
        cols = columns[start : start + ROWS_BETWEEN_CHECKPOINTS]
        held[cols + slope * np.arange(start, start + len(cols))] = True  # negative lines wrap to the unused half
    if torus:  # each line goes on in the other half
        held = held[:n] | held[n:]
    return int(np.count_nonzero(held))


def _obeys(board: Board, columns: list[int]) -> bool:
    """Say whether the columns keep the fixed queens and avoid the blocked squares."""
    keeps_fixed = all(columns[row] == col for row, col in board.fixed)
    return keeps_fixed and not any(columns[row] == col for row, col in board.blocked)
