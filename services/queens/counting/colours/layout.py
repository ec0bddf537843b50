"""Says which bit stands for which line.

A square is light if row + col is even. Its diagonal and antidiagonal are light too, so each colour numbers its own,
and has at most n of either. The even lines and the odd lines are also numbered apart: column `col` is bit `col // 2`.

    A placement        30             17 16                  0
      columns          [ untried squares ][  label | columns  ]
      diagonals        [     bit (col - row + n - 1) // 2     ]
      antidiagonals    [     bit (col + row) // 2             ]

                       31               16 15                0
    A colour's rows    [ on odd columns   ][ on even columns  ]

A row's bit is its place in `lines_of`, and the rows are filled from the lowest bit. So a placement uses up its even
columns before it takes an odd one, and one field serves both. Each queen flips her column's bit:

              Starts as                After the even columns    Ends as
    Light     the light even columns   0000                      the light odd columns
    Dark      the light even columns   1111                      the light odd columns

The label says which of its unit's choices of even columns a placement uses. A finished placement's label and columns
make its key, so a light and a dark placement make a solution when they have the same key. The untried squares are those
of the row last filled, and matter only while its list is being made.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from services.queens.board import Board
from services.queens.search.tree import open_squares_of

Numbers = NDArray[np.int64]
Words = NDArray[np.uint32]

LIGHT, DARK = 0, 1
EVEN, ODD = 0, 1
FIELD = 16  # bits, for the lines of one parity
FIELD_MASK = (1 << FIELD) - 1
KEY_BITS = FIELD + 1  # an odd board has one more even column

OPEN, INVERSION, DIAGONAL_SHIFT, ANTIDIAGONAL_SHIFT = range(4)
"""The columns of `row_table`.

Shifting a word right by its shift lines it up with the row's OPEN squares. The field of columns, XOR the INVERSION,
has the bits of those that are taken.
"""


class Lines(NamedTuple):
    """The rows, or the columns, of one parity. Each array has an element for each line, in the order of filling."""

    numbers: Numbers
    may_be_light: NDArray[np.bool]
    may_be_dark: NDArray[np.bool]


@register_jitable  # type: ignore[untyped-decorator]
def label_shift(n: int) -> int:
    """Return the lowest bit of a label, which lies above those of the even columns."""
    return (n + 1) // 2


@register_jitable  # type: ignore[untyped-decorator]
def key_of(n: int, label: Any, odd_cols: Any) -> Any:
    """Return the key of a finished placement, or those of arrays of them.

    All of a unit's choices of odd columns have one size, so the lowest bit follows from the others, and is left out.
    """
    return ((label << label_shift(n)) | odd_cols) >> 1


def open_grid(board: Board) -> NDArray[np.bool]:
    """Return, by row and column, whether a queen may stand there."""
    masks = np.array(open_squares_of(board))
    grid: NDArray[np.bool] = ((masks[:, np.newaxis] >> np.arange(board.n)) & 1) == 1
    return grid


def lines_of(grid: NDArray[np.bool], parity: int) -> Lines:
    """Order the grid's rows of one parity: those with the fewest open squares first, and then the most central."""
    n = len(grid)
    open_counts = grid.sum(axis=1).tolist()
    order = sorted(range(parity, n, 2), key=lambda line: (open_counts[line], abs(2 * line - (n - 1))))
    numbers = np.array(order, np.int64)
    light, dark = grid[numbers, parity::2], grid[numbers, 1 - parity :: 2]
    return Lines(numbers, light.sum(axis=1) > 0, dark.sum(axis=1) > 0)


def row_table(grid: NDArray[np.bool]) -> Words:
    """Tabulate each row's open squares, inversion and shifts, by colour and by its bit among that colour's rows."""
    n = len(grid)
    table = np.zeros((2, 2 * FIELD, 4), np.uint32)
    for row_parity in EVEN, ODD:
        rows = lines_of(grid, row_parity).numbers
        for col_parity in EVEN, ODD:
            squares = grid[rows, col_parity::2]
            colour = row_parity ^ col_parity
            entries = table[colour, col_parity * FIELD :][: len(rows)]
            entries[:, OPEN] = squares @ (1 << np.arange(squares.shape[1]))
            entries[:, INVERSION] = FIELD_MASK if (colour, col_parity) in ((LIGHT, EVEN), (DARK, ODD)) else 0
            entries[:, DIAGONAL_SHIFT] = (col_parity - rows + n - 1) // 2
            entries[:, ANTIDIAGONAL_SHIFT] = (col_parity + rows) // 2
    return table
