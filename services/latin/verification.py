"""Says whether a square is what it should be, from the definitions. It shares no code with what makes squares."""

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.compiled import kernel

Cells = NDArray[np.uint32]

STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))
"""How far one step goes down and to the right, along a row, a column, a diagonal and an antidiagonal."""
LINES_PER_CALL = 256


def is_pandiagonal_latin(cells: Cells, checkpoint: Checkpoint = carry_on) -> bool:
    """Say whether every line holds each of 1 to n."""
    n = len(cells)
    for down, right in STEPS:
        for first in range(0, n, LINES_PER_CALL):
            checkpoint()
            if not _hold_every_symbol(cells, down, right, first, min(n, first + LINES_PER_CALL)):
                return False
    return True


def is_pandiagonal_magic(cells: Cells, checkpoint: Checkpoint = carry_on) -> bool:
    """Say whether the square holds each of 1 to n², and every line has the same sum."""
    n = len(cells)
    if cells.max() > n * n:
        return False
    held = np.zeros(n * n + 1, bool)
    sums = np.zeros((4, n), np.int64)
    rows, columns, diagonals, antidiagonals = sums
    for row, numbers in enumerate(cells):
        checkpoint()
        held[numbers] = True
        rows[row] = numbers.sum()
        columns += numbers
        diagonals += np.roll(numbers, -row)
        antidiagonals += np.roll(numbers, row)
    return bool(held[1:].all() and (sums == sums[0, 0]).all())


@kernel
def _hold_every_symbol(cells: Cells, down: int, right: int, first: int, stop: int) -> bool:
    """Say whether each of the lines from `first` to `stop`, in this direction, holds every symbol.

    A row starts in the first column, and any other line starts in the first row.
    """
    n = len(cells)
    last_seen_on = np.full(n + 1, -1)
    for line in range(first, stop):
        row, col = (0, line) if down else (line, 0)
        for _ in range(n):
            symbol = cells[row, col]
            if not 1 <= symbol <= n or last_seen_on[symbol] == line:
                return False
            last_seen_on[symbol] = line
            row += down
            col = (col + right) % n
    return True
