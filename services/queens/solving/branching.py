"""Chooses the row or column that backtracking fills next."""

import numpy as np

from services.kernels.compiled import inlined
from services.queens.solving.open_squares import COVERED, OpenSquares, lines_through, next_bit, square_on

FEW_SQUARES = 4
FEW_ROWS = 128
SCARCITY = np.array([0, 256, 256, 96, 48, 24, 12, 8, 4, 2])
"""The harm of taking one square from a row or column, by how many it has. Whole numbers round alike on every CPU."""
LEAST_HARM = 128
GUESS_SCALE = 1 << 50


@inlined
def choose_line(squares: OpenSquares, rows_left: int) -> tuple[int, int]:
    """Return a row or column with the fewest open squares, and the work of finding it.

    Where it costs little, a tie goes to the line whose search looks smallest.
    """
    counts = squares.counts
    fewest = np.int32(COVERED)
    for line in range(len(counts)):
        fewest = min(fewest, counts[line])
    breaks_ties = 1 < fewest <= FEW_SQUARES and rows_left <= FEW_ROWS
    best = 0
    least_guess = 1 << 62
    work = len(counts) // 8
    for line in range(len(counts)):
        if counts[line] == fewest:
            if not breaks_ties:
                return line, work
            guess, looks = _guess_subtree_size(squares, line)
            work += looks
            if guess < least_guess:
                best = line
                least_guess = guess
    return best, work


@inlined
def _guess_subtree_size(squares: OpenSquares, line: int) -> tuple[int, int]:
    """Guess the size of the search below a line, and return the guess and the work of making it.

    The guess is small when each of the line's squares attacks many squares of lines that have few left.
    """
    guess = looks = 0
    bit = next_bit(squares, line, 0)
    while bit < squares.size:
        row, col = square_on(squares, line, bit)
        harm, attacked = _harm(squares, line, row, col)
        guess += GUESS_SCALE // (harm * harm)
        looks += attacked
        bit = next_bit(squares, line, bit + 1)
    return guess, looks


@inlined
def _harm(squares: OpenSquares, line: int, row: int, col: int) -> tuple[int, int]:
    """Return what a queen here would take from the other rows and columns, and how many squares she attacks."""
    harm = LEAST_HARM
    attacked = 0
    for crossing in lines_through(squares, row, col):
        bit = squares.size if crossing == line else next_bit(squares, crossing, 0)
        while bit < squares.size:
            other_row, other_col = square_on(squares, crossing, bit)
            harm += (other_row != row) * _scarcity(squares, other_row)
            harm += (other_col != col) * _scarcity(squares, squares.size + other_col)
            attacked += 1
            bit = next_bit(squares, crossing, bit + 1)
    return harm, attacked


@inlined
def _scarcity(squares: OpenSquares, line: int) -> int:
    count = min(squares.counts[np.uint64(line)], len(SCARCITY) - 1)
    return SCARCITY[np.uint64(count)]  # type: ignore[no-any-return]
