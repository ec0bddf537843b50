"""Builds a pandiagonal Latin square, and from two of them a pandiagonal magic square, for any n prime to 6.

Put the symbol (2 · row + col) mod n on each square. One step along a row, a column, a diagonal or an antidiagonal then
changes the symbol by 1, 2, 3 or 1. All of those are prime to n, so each line runs through every symbol.

The symbols (−2 · row + col) mod n do the same. The two squares are orthogonal: a pair of symbols differs by 4 · row,
which gives the row and then the column, so every pair occurs once. Read as two digits in base n, the pairs are the
numbers below n², and as each line holds every digit once in both places, all lines have the same sum:

    0 1 2 3 4        0 1 2 3 4         1  7 13 19 25
    2 3 4 0 1        3 4 0 1 2        14 20 21  2  8
    4 0 1 2 3  × 5 + 1 2 3 4 0  + 1 = 22  3  9 15 16
    1 2 3 4 0        4 0 1 2 3        10 11 17 23  4
    3 4 0 1 2        2 3 4 0 1        18 24  5  6 12
"""

import numpy as np
from numpy.typing import NDArray

from services.queens.torus import polya

Cells = NDArray[np.uint32]


def latin_square(n: int) -> Cells:
    """Build a pandiagonal Latin square of the symbols 1 to n, with its first row in order."""
    symbols = np.arange(1, n + 1, dtype=np.uint32)
    cells = np.empty((n, n), np.uint32)
    for row in range(n):
        cells[row] = np.roll(symbols, -2 * row)
    return cells


def magic_square(n: int) -> Cells:
    """Build a pandiagonal magic square of the numbers 1 to n²."""
    digits = np.arange(n, dtype=np.uint32)
    cells = np.empty((n, n), np.uint32)
    for row in range(n):
        cells[row] = n * np.roll(digits, -2 * row) + np.roll(digits, 2 * row) + 1
    return cells


def leading_symbols(numbers: Cells, n: int) -> Cells:
    """Return the symbols of `latin_square` from which these numbers of `magic_square` were made."""
    return ((numbers - 1) // n + 1).astype(np.uint32, copy=False)


def reason_for_none(n: int) -> str:
    """Explain to a user why there is no such square of this order, which 2 or 3 divides."""
    premise = "Each symbol of a pandiagonal Latin square is a solution of queens on the torus."
    return f"{premise} {polya.reason_for_none(n)}"
