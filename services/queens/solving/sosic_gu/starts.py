"""The two ways to start: at random, for QS1 and QS2, and nearly free of collisions, for QS3 and QS4.

Both fill the rows from the top, and draw each row's column from those that are left. A random start has about 0.53 n
collisions. The other draws again until the square is safe, which takes about three draws a row, and leaves only the
last few rows to chance.
"""

from collections.abc import Iterator

from services.kernels.compiled import borrowing_kernel
from services.kernels.random_numbers import random_below
from services.queens.solving.sosic_gu.permutation import WORK_PER_STEP, Permutation, place, queens_on_lines

DRAWS_PER_COLUMN = 20
"""After so many draws for each column that is left, a row almost surely has no safe square."""


def rows_left_to_chance(n: int) -> int:
    """Return how many of the last rows are filled at random, which is Sosič and Gu's c.

    With fewer, the rows before them would often find no safe square.
    """
    for below, rows in ((11, 8), (1000, 30), (10_000, 50), (100_000, 80)):
        if n < below:
            return min(rows, n)
    return 100


def random_start(queens: Permutation) -> Iterator[None]:
    return _start(queens, safe_rows=0)


def nearly_safe_start(queens: Permutation) -> Iterator[None]:
    n = len(queens.columns)
    return _start(queens, safe_rows=n - rows_left_to_chance(n))


def _start(queens: Permutation, safe_rows: int) -> Iterator[None]:
    """Fill every row, the first `safe_rows` of them safely. Begin again if one of those has no safe square."""
    n = len(queens.columns)
    row = 0
    while row < n:
        if row == 0:
            for counts in (queens.diagonals, queens.antidiagonals, queens.collisions):
                counts.fill(0)
        stop = min(row + WORK_PER_STEP, n)
        row = stop if _fill_rows(queens, row, stop, safe_rows) else 0
        yield


@borrowing_kernel
def _fill_rows(queens: Permutation, start: int, stop: int, safe_rows: int) -> bool:
    """Fill the rows from `start` to `stop`, and return False if a row that must be safe cannot be.

    `columns[row:]` are the columns that are left.
    """
    columns = queens.columns
    for row in range(start, stop):
        left = len(columns) - row
        for _ in range(DRAWS_PER_COLUMN * left):
            drawn = row + random_below(queens.rng, left)
            if row >= safe_rows or queens_on_lines(queens, row, columns[drawn]) == 0:
                break
        else:
            return False
        col = columns[drawn]
        columns[drawn] = columns[row]
        place(queens, row, col)
    return True
