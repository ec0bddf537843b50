"""QS4, the search that placed 3,000,000 queens: start with few collisions, and look only where they can be.

After the start, every collision involves one of the last few rows. Each of those that is attacked tries random
partners until it is not. A swap can leave the partner attacked, so the partner becomes a suspect too. The repair
never reads the rest of the board, and so takes about as long for a million queens as for a thousand.
"""

from collections.abc import Iterator

from services.kernels.compiled import borrowing_kernel
from services.kernels.random_numbers import random_below
from services.queens.solving.search import Search
from services.queens.solving.sosic_gu.permutation import Permutation, is_attacked, try_swap
from services.queens.solving.sosic_gu.restarts import until_solved
from services.queens.solving.sosic_gu.starts import nearly_safe_start, rows_left_to_chance

SAFE, STUCK = -1, -2
MOST_PARTNERS = 7000
"""A queen that none of so many partners can help is stuck, and the search starts again."""


def qs4(n: int, seed: int) -> Search:
    return until_solved(n, seed, nearly_safe_start, _repair)


def _repair(queens: Permutation) -> Iterator[None]:
    n = len(queens.columns)
    suspects = list(range(n - rows_left_to_chance(n), n))
    while suspects:
        row = suspects.pop()
        partner = _swap_if_attacked(queens, row)
        if partner == STUCK:
            return
        if partner != SAFE:
            suspects += [partner, row]
            yield


@borrowing_kernel
def _swap_if_attacked(queens: Permutation, row: int) -> int:
    """Return the partner that the row swapped with, or else SAFE or STUCK."""
    if not is_attacked(queens, row):
        return SAFE
    n = len(queens.columns)
    for _ in range(min(MOST_PARTNERS, 4 * n)):  # a small board runs out of new partners sooner
        partner = random_below(queens.rng, n)
        if try_swap(queens, row, partner):
            return partner
    return STUCK
