"""The loop that QS1 to QS4 share. Each is a way to start and a way to repair."""

from collections.abc import Callable, Iterator

from services.queens.solving.search import Outcome, Search
from services.queens.solving.sosic_gu.permutation import Permutation, empty_permutation

Phase = Callable[[Permutation], Iterator[None]]
"""A phase changes the board, and yields after each step of work."""


def until_solved(n: int, seed: int, start: Phase, repair: Phase) -> Search:
    """Start and repair, again and again, until a repair ends with no collision rather than stuck."""
    queens = empty_permutation(n, seed)
    while True:
        yield from start(queens)
        yield from repair(queens)
        if queens.collisions[0] == 0:
            return Outcome(queens.columns, {"swaps_tried": int(queens.swaps_tried[0])})
