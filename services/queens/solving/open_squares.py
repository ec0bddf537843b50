"""Keeps the squares that a search may still use, indexed by the lines through them. It is dancing links on bitsets.

Only free rows and columns count, so both are numbered from 0 to `size` - 1. Lines are numbered rows first, then
columns, diagonals and antidiagonals. A row's bits stand for columns, and every other line's for rows:

        col 0 1 2
    row 0   . x .      row 0 is 0b101, as columns 0 and 2 are open in it
    row 1   . . x      column 2 is 0b101, as rows 0 and 2 are open in it
    row 2   x . .      the main diagonal is 0b111
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.queens.solving.partial_board import PartialBoard, is_closed

COVERED = 1 << 30
"""The count of a line that has its queen, which keeps it from being the line with the fewest squares."""


class OpenSquares(NamedTuple):
    size: int
    n: int
    board_rows: NDArray[np.int64]
    board_cols: NDArray[np.int64]
    col_numbers: NDArray[np.int64]  # undoes `board_cols`
    bits: NDArray[np.int64]  # [word, line]: the lines that cross one line then lie side by side
    counts: NDArray[np.int32]  # for rows and columns


def empty_open_squares(board: PartialBoard) -> OpenSquares:
    """Make the arrays for this board, with no square open yet."""
    size = len(board.rows)
    n = len(board.columns)
    board_rows = np.sort(board.rows).astype(np.int64)
    board_cols = np.sort(board.columns[board_rows]).astype(np.int64)
    col_numbers = np.zeros(n, np.int64)
    col_numbers[board_cols] = np.arange(size)
    bits = np.zeros(((size + 63) // 64, 2 * size + 4 * n), np.int64)
    return OpenSquares(size, n, board_rows, board_cols, col_numbers, bits, np.zeros(2 * size, np.int32))


@borrowing_kernel
def open_rows(squares: OpenSquares, closed: NDArray[np.uint8], start: int, stop: int) -> None:
    """Open every square that is not closed in the rows from `start` to `stop`."""
    for row in range(start, stop):
        for col in range(squares.size):
            if not is_closed(closed, squares.board_rows[row], squares.board_cols[col]):
                _flip(squares, row, col, 1)


@inlined
def cover(squares: OpenSquares, line: int) -> int:
    """Take a line's squares out of the lines that cross it, and return how many there were.

    The line keeps its own bits, so that `uncover` can put the squares back.
    """
    removed = _flip_line(squares, line, -1)
    if line < 2 * squares.size:
        squares.counts[line] = COVERED
    return removed


@inlined
def uncover(squares: OpenSquares, line: int) -> int:
    """Undo `cover`, and return how many squares came back. The last line to be covered must be uncovered first."""
    if line < 2 * squares.size:
        squares.counts[line] = 0
    return _flip_line(squares, line, 1)


@inlined
def lines_through(squares: OpenSquares, row: int, col: int) -> tuple[int, int, int, int]:
    """Return the numbers of a square's row, column, diagonal and antidiagonal."""
    board_row = squares.board_rows[np.uint64(row)]
    board_col = squares.board_cols[np.uint64(col)]
    main_diagonal = 2 * squares.size + squares.n
    return (
        row,
        squares.size + col,
        main_diagonal + board_row - board_col,
        main_diagonal + squares.n + board_row + board_col,
    )


@inlined
def square_on(squares: OpenSquares, line: int, bit: int) -> tuple[int, int]:
    """Return the row and column of the square for which this bit of a line stands."""
    if line < squares.size:
        return line, bit
    if line < 2 * squares.size:
        return bit, line - squares.size
    board_row = squares.board_rows[np.uint64(bit)]
    diagonal = line - (2 * squares.size + squares.n)  # row - col, if the line is a diagonal
    antidiagonal = diagonal - squares.n  # row + col, if it is an antidiagonal
    board_col = (board_row - diagonal) if antidiagonal < 0 else (antidiagonal - board_row)
    return bit, squares.col_numbers[np.uint64(board_col)]


@inlined
def next_bit(squares: OpenSquares, line: int, start: int) -> int:
    """Return the bit of a line's first open square from `start` on, or `size` if there is none."""
    while start < squares.size:
        rest = squares.bits[np.uint64(start >> 6), np.uint64(line)] >> (start & 63)
        if rest:
            return start + lowest_bit_index(rest)  # type: ignore[no-any-return]
        start = (start | 63) + 1
    return squares.size


@inlined
def _flip_line(squares: OpenSquares, line: int, change: int) -> int:
    """Close a line's squares if `change` is -1, or open them if it is 1. The line's own bits stay as they were."""
    flipped = 0
    for word in range(len(squares.bits)):
        kept = left = squares.bits[word, line]
        while left:
            row, col = square_on(squares, line, 64 * word + lowest_bit_index(left))
            _flip(squares, row, col, change)
            left &= left - 1
            flipped += 1
        squares.bits[word, line] = kept
    return flipped


@inlined
def _flip(squares: OpenSquares, row: int, col: int, change: int) -> None:
    """Open or close one square on all four of its lines. Unsigned indexes spare Numba's test for negative ones."""
    _, column, diagonal, antidiagonal = lines_through(squares, row, col)
    row_word = np.uint64(row >> 6)
    row_bit = 1 << (row & 63)
    squares.bits[np.uint64(col >> 6), np.uint64(row)] ^= 1 << (col & 63)
    squares.bits[row_word, np.uint64(column)] ^= row_bit
    squares.bits[row_word, np.uint64(diagonal)] ^= row_bit
    squares.bits[row_word, np.uint64(antidiagonal)] ^= row_bit
    squares.counts[np.uint64(row)] += change
    squares.counts[np.uint64(column)] += change
