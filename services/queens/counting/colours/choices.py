"""The ways to choose the lines whose queens are on light squares, less those that are images of other ways.

A choice is a set of lines of one parity. Four of them, for even and odd rows and columns, colour every queen.
Rotating or reflecting a solution moves its four choices but keeps their grades, so of its eight images the join
counts those in which the even rows have the highest grade. `precedence` says how many times.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined
from services.queens.counting.colours.layout import EVEN, ODD, Lines, Numbers, lines_of

LINES, GRADE, IMAGES, CODE = range(4)
"""The columns of an array of choices.

LINES   The set: rows by their place in the order of filling, columns by `col // 2`.
GRADE   The same for a choice and its images, and different for any other of its size; or UNGRADED.
IMAGES  How many choices this one stands for.
CODE    The set again, with the first line to be filled as the highest bit. Close codes begin with the same lines.
"""

UNGRADED = -1


class Family(NamedTuple):
    """Choices whose sizes agree, so that any four of them, one from each array, go together."""

    even_rows: Numbers
    odd_rows: Numbers
    even_cols: Numbers
    odd_cols: Numbers


@inlined
def precedence(grade: int, rival: int) -> int:
    """Return the weight of a solution, when a symmetry swaps the choice of `grade` with that of `rival`."""
    if rival in (UNGRADED, grade):
        return 1
    return 2 if rival < grade else 0


def families_of(grid: NDArray[np.bool], is_symmetric: bool) -> Iterator[Family]:
    """Yield a family for each number of light queens that leaves neither colour empty."""
    n = len(grid)
    rows = [lines_of(grid, parity) for parity in (EVEN, ODD)]
    cols = [lines_of(grid.T, parity) for parity in (EVEN, ODD)]
    every = Family(
        *(_choices(lines, bits=np.arange(len(lines.numbers))) for lines in rows),
        *(_choices(lines, bits=lines.numbers // 2) for lines in cols),
    )
    if is_symmetric:
        every = _fold_odd_board(every, rows[EVEN]) if n % 2 else _fold_even_board(every, n // 2)
    sizes = [np.bitwise_count(choices[:, LINES]) for choices in every]
    for odd_size in range(n // 2 + 1):
        even_size = odd_size + (n % 2)  # so that the even rows and the odd columns leave as many dark queens
        wanted = even_size, odd_size, even_size, odd_size
        family = Family(*(choices[size == want] for choices, size, want in zip(every, sizes, wanted, strict=True)))
        if 0 < even_size + odd_size < n and all(map(len, family)):
            yield family


def _choices(lines: Lines, bits: Numbers) -> Numbers:
    """List the sets that leave each line an open square, in order of code. `bits` gives each line's bit in LINES."""
    codes = np.arange(1 << len(bits))
    is_light = _members(codes, len(bits))
    choices = np.empty((len(codes), 4), np.int64)
    choices[:, LINES] = is_light @ (1 << bits)
    choices[:, GRADE] = UNGRADED
    choices[:, IMAGES] = 1
    choices[:, CODE] = codes
    possible: Numbers = choices[np.where(is_light, lines.may_be_light, lines.may_be_dark).all(axis=1)]
    return possible


def _members(codes: Numbers, line_count: int) -> Numbers:
    """Return, by code and by line in the order of filling, 1 if the set holds that line."""
    return (codes[:, np.newaxis] >> np.arange(line_count)[::-1]) & 1


def _fold_even_board(every: Family, line_count: int) -> Family:
    """Grade an even board's choices, and drop the even rows whose complements stand for them.

    The half turn and the two transposes exchange the four choices, and a mirror also takes their complements.
    Each parity has one line at each distance from the centre, so a code means the same in all four.
    """
    codes = every.even_rows[:, CODE]
    complements = codes[::-1]
    for choices in every:
        choices[:, GRADE] = np.minimum(codes, complements)
    excess = np.bitwise_count(codes).astype(np.int64) - np.bitwise_count(complements)
    even_rows = every.even_rows[(excess > 0) | ((excess == 0) & (codes < complements))]
    even_rows[:, IMAGES] = 2
    return every._replace(even_rows=even_rows)


def _fold_odd_board(every: Family, even_lines: Lines) -> Family:
    """Grade an odd board's choices, and drop those whose reversals stand for them.

    One mirror reverses the even rows, another the even columns, and transposing exchanges the two.
    """
    numbers = even_lines.numbers
    codes = every.even_rows[:, CODE]
    code_bits = np.zeros(numbers.max() + 1, np.int64)
    code_bits[numbers] = 1 << np.arange(len(numbers))[::-1]
    reversals = _members(codes, len(numbers)) @ code_bits[numbers.max() - numbers]
    for choices in every.even_rows, every.even_cols:
        choices[:, GRADE] = codes
        choices[:, IMAGES] = np.where(codes == reversals, 1, 2)
    is_kept = codes <= reversals
    return every._replace(even_rows=every.even_rows[is_kept], even_cols=every.even_cols[is_kept])
