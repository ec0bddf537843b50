"""A partly filled torus, held as the squares that are still free on each of its lines.

A torus has n lines of each of four kinds, and a solution has one queen on every one of them. A position is one 32-bit
word for each line:

    words   0 to  31   rows                        a bit for each column
    words  32 to  63   columns                     a bit for each row
    words  64 to  95   diagonals, row − col        a bit for each row
    words  96 to 127   antidiagonals, row + col    a bit for each row

Bit 31 says that the line is open: it has no queen yet. So n is at most 31. A closed line keeps only its queen's bit,
and the words of lines past n are zero. With a queen on (0, 0), the rows of a 5 × 5 torus are:

    Q . . . .    closed, 00001
    . . o o .    open,   01100
    . o . . o    open,   10010
    . o . . o    open,   10010
    . . o o .    open,   01100

Two sets of queens together leave free what each leaves free alone, so placing a queen is one AND of two positions.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined, kernel
from services.kernels.vectors.bits import lowest_bit_index
from services.kernels.vectors.lanes import (
    LANES,
    aligned,
    lane_numbers,
    least_lane,
    load,
    minimum,
    popcounts,
    splat,
    without,
)

Position = NDArray[np.uint32]
Positions = NDArray[np.uint32]
"""Positions end to end. Kernels name one by the index of its first word."""

ROWS, COLUMNS, DIAGONALS, ANTIDIAGONALS, LINES = range(0, 5 * 32, 32)
OPEN = 1 << 31
SQUARES = OPEN - 1
LINE_BITS = 7


def empty_position(n: int) -> Position:
    position = np.zeros(LINES, np.uint32)
    position.reshape(4, -1)[:, :n] = OPEN | ((1 << n) - 1)
    return position


@cache
def lone_queens(n: int) -> Positions:
    """Return, for each square in reading order, the position with a queen there and nowhere else."""
    rows, cols = np.divmod(np.arange(n * n), n)
    lines = np.stack([ROWS + rows, COLUMNS + cols, DIAGONALS + (rows - cols) % n, ANTIDIAGONALS + (rows + cols) % n])
    positions = aligned(n * n * LINES, np.uint32)
    for queen, position in enumerate(positions.reshape(-1, LINES)):
        attacked = (lines == lines[:, [queen]]).any(axis=0)
        attacked[queen] = False
        position[:] = empty_position(n)
        position[lines[:, queen]] &= SQUARES
        remove_squares(position, n, rows[attacked], cols[attacked])
    return positions


@cache
def squares_on_lines(n: int) -> NDArray[np.uint16]:
    """Return a table that gives, at `[line, bit]`, the square for which that bit stands, as `row * n + col`."""
    line, bit = np.indices((32, 32))
    rows = np.concatenate([line, bit, bit, bit])
    cols = np.concatenate([bit, line, (bit - line) % n, (line - bit) % n])
    return np.array(rows * n + cols, np.uint16)


@kernel
def remove_squares(position: Position, n: int, rows: NDArray[np.int64], cols: NDArray[np.int64]) -> None:
    for square in range(len(rows)):
        remove_square(position, 0, n, rows[square], cols[square])


@inlined
def remove_square(positions: Positions, at: int, n: int, row: int, col: int) -> None:
    positions[at + ROWS + row] &= ~(1 << col)
    positions[at + COLUMNS + col] &= ~(1 << row)
    positions[at + DIAGONALS + wrapped(row - col, n)] &= ~(1 << row)
    positions[at + ANTIDIAGONALS + wrapped(row + col - n, n)] &= ~(1 << row)


@inlined
def wrapped(number: int, n: int) -> int:
    """Return `number` mod n, without a division. It must be at least −n and below n."""
    return number + n if number < 0 else number


@inlined
def queen_column(positions: Positions, at: int, row: int) -> int:
    """Return the column of a closed row's queen."""
    column: int = lowest_bit_index(positions[at + ROWS + row])
    return column


@inlined
def narrowest_line(positions: Positions, at: int) -> int:
    """Return the first of the open lines with the fewest free squares.

    That is the line with the least score. From its top bit down, a score holds whether the line is closed, its
    number of free squares, and the line itself.
    """
    least = splat(0xFFFFFFFF)
    for line in range(0, LINES, LANES):
        words = load(positions, at + line)
        closed = without(splat(OPEN), words)
        scores = closed | (popcounts(words) << splat(LINE_BITS)) | (splat(line) + lane_numbers())
        least = minimum(least, scores)
    narrowest: int = least_lane(least) & (LINES - 1)
    return narrowest
