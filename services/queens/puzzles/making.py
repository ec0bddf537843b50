"""Draws a random solution, and takes its queens away in random order while the rest still have one completion.

A queen that cannot go at her turn cannot go later either, as fewer queens allow more completions. So one pass leaves a
puzzle from which none can be removed.
"""

from typing import NamedTuple

import numpy as np

from services.core.checkpoint import Checkpoint
from services.kernels.borrowing import borrowing_kernel
from services.kernels.compiled import inlined
from services.kernels.random_numbers import Rng, fill_with_permutation, numbered_rng
from services.queens.completing.search import (
    FREE,
    ONE,
    ROOT,
    UNLIMITED,
    Numbers,
    Search,
    advance,
    choose_row,
    descend_at_random,
    new_search,
    plant,
)


class Puzzle(NamedTuple):
    solution: list[int]
    is_given: list[bool]
    """Of each row's queen."""
    effort: int


class Attempt(NamedTuple):
    given: int
    nodes: int


class PuzzleMaker:
    """Holds the buffers for boards of one size, which must have a solution."""

    def __init__(self, n: int) -> None:
        self.search = new_search(n, n)
        self.solution, self.columns, self.order = np.zeros((3, n), np.int64)

    def make(self, seed: int, index: int, given: int | None, checkpoint: Checkpoint) -> Puzzle:
        """Attempts are made until one gets down to `given`, so a trial must have shown that some do."""
        rng = numbered_rng(seed, index)
        while True:
            checkpoint()
            attempt = self.attempt(rng, given or 0)
            if given in (None, attempt.given):
                return Puzzle(self.solution.tolist(), (self.columns != FREE).tolist(), self._effort())

    def attempt(self, rng: Rng, fewest: int) -> Attempt:
        """Leaves a puzzle in `columns`, with no fewer queens than `fewest`."""
        nodes = _draw_solution(self.search, rng, self.solution)
        self.columns[:] = self.solution
        given, removal_nodes = _remove_queens(self.search, rng, fewest, self.columns, self.order)
        return Attempt(given, nodes + removal_nodes)

    def _effort(self) -> int:
        """The nodes of a whole search of the puzzle, which also confirms that it has one completion."""
        size = plant(self.search, self.columns)
        choose_row(self.search, size, ROOT)
        _, nodes, found = advance(self.search, size, ROOT, ROOT, UNLIMITED, 2)
        if size and found != 1:
            raise RuntimeError("a puzzle does not have exactly one completion")
        return nodes


@borrowing_kernel
def _draw_solution(search: Search, rng: Rng, solution: Numbers) -> int:
    """Follow random paths from the empty board until one gets to the end. Returns the nodes."""
    n = len(solution)
    for row in range(n):
        solution[row] = FREE
    plant(search, solution)
    depth = nodes = 0
    while depth < n:
        depth, _, _ = descend_at_random(search, n, rng, solution)
        nodes += depth
    return nodes


@borrowing_kernel
def _remove_queens(search: Search, rng: Rng, fewest: int, columns: Numbers, order: Numbers) -> tuple[int, int]:
    """Returns the queens that are left, and the nodes."""
    given, nodes = len(columns), 0
    fill_with_permutation(rng, order)
    for row in order:
        if given == fewest:
            break
        col = columns[row]
        columns[row] = FREE
        searched, rivals = _find_rival(search, columns, row, col)
        nodes += searched
        if rivals:
            columns[row] = col
        else:
            given -= 1
    return given, nodes


@inlined
def _find_rival(search: Search, columns: Numbers, row: int, col: int) -> tuple[int, int]:
    """Look for a completion that avoids the square just left, as any second one must. Returns the nodes, and 0 or 1."""
    size = plant(search, columns)
    for at in range(size):
        if search.rows[0, at] == row:
            search.options[0, at] &= ~search.column_bits[len(columns) + col]
    choose_row(search, size, ROOT)
    _, nodes, found = advance(search, size, ROOT, ROOT, UNLIMITED, ONE)
    return nodes, found
