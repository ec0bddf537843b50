"""QS2 and QS3: go round a list of the attacked queens, and try each with one random partner.

Making the list means reading the whole board, so it is made again only when the collisions have fallen by more than
half. QS2 starts at random. QS3 is the same search from a start that has few collisions.
"""

from collections.abc import Generator, Iterator

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel
from services.kernels.random_numbers import random_below
from services.queens.solving.search import Search
from services.queens.solving.sosic_gu.permutation import WORK_PER_STEP, Permutation, is_attacked, try_swap
from services.queens.solving.sosic_gu.restarts import until_solved
from services.queens.solving.sosic_gu.starts import nearly_safe_start, random_start

Rows = NDArray[np.uint32]

RELIST_SHARE = 0.45
"""Sosič and Gu's C1: the list is made again when less than this share of its collisions is left."""
TRIES_PER_QUEEN = 32
"""Their C2: the search starts again after trying this many swaps for each queen on the board."""


def qs2(n: int, seed: int) -> Search:
    return until_solved(n, seed, random_start, _repair)


def qs3(n: int, seed: int) -> Search:
    return until_solved(n, seed, nearly_safe_start, _repair)


def _repair(queens: Permutation) -> Iterator[None]:
    tries_left = TRIES_PER_QUEEN * len(queens.columns)
    while queens.collisions[0] > 0 and tries_left > 0:
        attacked = yield from _list_attacked(queens)
        goal = RELIST_SHARE * queens.collisions[0]
        tries = 0
        while queens.collisions[0] >= goal and tries < tries_left:
            tries = _try_partners(queens, attacked, goal, tries, min(tries + WORK_PER_STEP, tries_left))
            yield
        tries_left -= tries


def _list_attacked(queens: Permutation) -> Generator[None, None, Rows]:
    n = len(queens.columns)
    attacked = np.empty(n, np.uint32)
    count = 0
    for start in range(0, n, WORK_PER_STEP):
        count = _append_attacked(queens, start, min(start + WORK_PER_STEP, n), attacked, count)
        yield
    return attacked[:count]


@borrowing_kernel
def _append_attacked(queens: Permutation, start: int, stop: int, attacked: Rows, count: int) -> int:
    for row in range(start, stop):
        if is_attacked(queens, row):
            attacked[count] = row
            count += 1
    return count


@borrowing_kernel
def _try_partners(queens: Permutation, attacked: Rows, goal: float, tries: int, most_tries: int) -> int:
    """Try swaps until the collisions are below `goal` or `tries` reaches `most_tries`, and return `tries`."""
    while queens.collisions[0] >= goal and tries < most_tries:
        row = np.int64(attacked[tries % len(attacked)])
        try_swap(queens, row, random_below(queens.rng, len(queens.columns)))  # type: ignore[arg-type]
        tries += 1
    return tries
