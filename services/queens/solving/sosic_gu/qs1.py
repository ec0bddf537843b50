"""QS1: from a random start, sweep all pairs of rows until no swap helps. If collisions remain, start again.

A sweep looks at n (n - 1) / 2 pairs, and tries a swap for each pair in which a queen is attacked.
"""

from collections.abc import Iterator

from services.kernels.compiled import borrowing_kernel
from services.queens.solving.search import Search
from services.queens.solving.sosic_gu.permutation import WORK_PER_STEP, Permutation, is_attacked, try_swap
from services.queens.solving.sosic_gu.restarts import until_solved
from services.queens.solving.sosic_gu.starts import random_start


def qs1(n: int, seed: int) -> Search:
    return until_solved(n, seed, random_start, _descend)


def _descend(queens: Permutation) -> Iterator[None]:
    n = len(queens.columns)
    rows_per_step = 1 + WORK_PER_STEP // n
    while (before := queens.collisions[0]) > 0:
        for start in range(0, n, rows_per_step):
            _sweep(queens, start, min(start + rows_per_step, n))
            yield
        if queens.collisions[0] == before:
            return


@borrowing_kernel
def _sweep(queens: Permutation, start: int, stop: int) -> None:
    for row in range(start, stop):
        for partner in range(row + 1, len(queens.columns)):
            if is_attacked(queens, row) or is_attacked(queens, partner):
                try_swap(queens, row, partner)
