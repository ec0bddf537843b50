"""Prepares a board for a search: which rows still need a queen, and which squares cannot take one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.core.squares import Square
from services.kernels.compiled import inlined
from services.queens.board import Board

Columns = NDArray[np.uint32]

MOST_WORK_PER_STEP = 1 << 20
SQUARES_BETWEEN_CHECKPOINTS = 1 << 15


@dataclass(frozen=True)
class PartialBoard:
    """A board with its fixed queens in place, in the form that the searches read.

    `columns` is a permutation that holds the fixed queens, and `rows` lists the rows that still lack a queen.
    `closed[row]` has a bit for each square that is blocked or on a fixed queen's diagonal. On an open board,
    `closed` is empty.
    """

    columns: Columns
    rows: NDArray[np.uint32]
    closed: NDArray[np.uint8]

    @property
    def work_per_step(self) -> int:
        """Return how many squares a search looks at in one step. Work, unlike time, is the same on every machine."""
        return min(MOST_WORK_PER_STEP, 1000 + 100 * len(self.rows) ** 2)


def partial_board_of(board: Board, checkpoint: Checkpoint) -> PartialBoard:
    """Prepare a board for a search. Its fixed queens must not attack each other."""
    columns = np.arange(board.n, dtype=np.uint32)
    rows = np.arange(board.n, dtype=np.uint32)
    if board.is_open:
        return PartialBoard(columns, rows, np.zeros((0, 0), np.uint8))
    fixed_rows, fixed_cols = _rows_and_cols(board.fixed)
    rows = np.delete(rows, fixed_rows)
    columns[rows] = np.delete(columns, fixed_cols)
    columns[fixed_rows] = fixed_cols
    return PartialBoard(columns, rows, _closed_squares(board, rows, checkpoint))


def _closed_squares(board: Board, rows: NDArray[np.uint32], checkpoint: Checkpoint) -> NDArray[np.uint8]:
    """Return, for each of these rows, a bit for each square that is blocked or on a fixed queen's diagonal."""
    n = board.n
    fixed_rows, fixed_cols = _rows_and_cols(board.fixed)
    diagonals, antidiagonals = np.zeros((2, 2 * n), bool)
    diagonals[n + fixed_cols - fixed_rows] = True  # numbered so that a row crosses a run of them, left to right
    antidiagonals[fixed_cols + fixed_rows] = True
    closed = np.zeros((n, (n + 7) // 8), np.uint8)
    for row in rows.tolist():
        checkpoint()
        attacked = diagonals[n - row : 2 * n - row] | antidiagonals[row : row + n]
        closed[row] = np.packbits(attacked, bitorder="little")
    for start in range(0, len(board.blocked), SQUARES_BETWEEN_CHECKPOINTS):
        checkpoint()
        blocked_rows, blocked_cols = _rows_and_cols(board.blocked[start : start + SQUARES_BETWEEN_CHECKPOINTS])
        bits = (1 << (blocked_cols & 7)).astype(np.uint8)
        np.bitwise_or.at(closed, (blocked_rows, blocked_cols >> 3), bits)
    return closed


def _rows_and_cols(squares: Sequence[Square]) -> NDArray[np.int64]:
    return np.array(squares, np.int64).reshape(-1, 2).T


@inlined
def is_closed(closed: NDArray[np.uint8], row: int, col: int) -> bool:
    return len(closed) > 0 and ((closed[row, col >> 3] >> (col & 7)) & 1) != 0
