"""Draws a random solution, and takes its queens away in random order while the rest still have one completion.

A queen that cannot be removed now cannot be later either, as fewer queens allow more completions. So one pass leaves a
puzzle from which none can be removed.
"""

from hashlib import sha256
from typing import NamedTuple

import numpy as np

from services.core.checkpoint import Checkpoint
from services.kernels.compiled import borrowing_kernel, inlined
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
    set_board,
)
from services.queens.puzzles.splits import Split, split_of


class Puzzle(NamedTuple):
    solution: list[int]
    is_given: list[bool]
    """Of each row's queen."""
    effort: int

    @property
    def id(self) -> str:
        """Hash the size and the given queens. The letter in front keeps a spreadsheet from reading it as a number."""
        rows = bytes(col + 1 if is_given else 0 for col, is_given in zip(self.solution, self.is_given, strict=True))
        return "p" + sha256(rows).hexdigest()[:15]


class Criteria(NamedTuple):
    """What a request asks of each puzzle. A field that is None allows anything."""

    given: int | None = None
    split: Split | None = None
    min_effort: int | None = None
    max_effort: int | None = None

    def allows_effort(self, effort: int) -> bool:
        return (self.min_effort or 0) <= effort and (self.max_effort is None or effort <= self.max_effort)


class Attempt(NamedTuple):
    """One try at a puzzle, and the nodes that it cost. It has an `effort` only if it met `split` and `given`."""

    given: int
    nodes: int
    effort: int | None = None


class PuzzleMaker:
    """Holds the buffers for boards of one size, which must have a solution."""

    def __init__(self, n: int) -> None:
        self.search = new_search(n, n)
        self.solution, self.columns, self.order = np.zeros((3, n), np.int64)

    def make(self, seed: int, index: int, criteria: Criteria, checkpoint: Checkpoint) -> Puzzle:
        """Make attempts until one meets the criteria. A trial must have shown that some do."""
        rng = numbered_rng(seed, index)
        while True:
            checkpoint()
            effort = self.attempt(rng, criteria).effort
            if effort is not None and criteria.allows_effort(effort):
                return Puzzle(self.solution.tolist(), (self.columns != FREE).tolist(), effort)

    def attempt(self, rng: Rng, criteria: Criteria) -> Attempt:
        """Draw a solution. If it is in the split, leave a puzzle of it in `columns`, with at least `given` queens."""
        nodes = _draw_solution(self.search, rng, self.solution)
        if criteria.split and split_of(self.solution) != criteria.split:
            return Attempt(len(self.solution), nodes)
        self.columns[:] = self.solution
        given, removal_nodes = _remove_queens(self.search, rng, criteria.given or 0, self.columns, self.order)
        return Attempt(given, nodes + removal_nodes, self._effort() if criteria.given in (None, given) else None)

    def _effort(self) -> int:
        """Count the nodes of a whole search of the puzzle, which also confirms that it has one completion."""
        size = set_board(self.search, self.columns)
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
    set_board(search, solution)
    depth = nodes = 0
    while depth < n:
        depth, _, _ = descend_at_random(search, n, rng, solution)
        nodes += depth
    return nodes


@borrowing_kernel
def _remove_queens(search: Search, rng: Rng, fewest: int, columns: Numbers, order: Numbers) -> tuple[int, int]:
    """Lift each queen that the puzzle can spare, down to `fewest`. Return how many are left, and the nodes."""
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
    size = set_board(search, columns)
    for at in range(size):
        if search.rows[0, at] == row:
            search.options[0, at] &= ~search.column_bits[len(columns) + col]
    choose_row(search, size, ROOT)
    _, nodes, found = advance(search, size, ROOT, ROOT, UNLIMITED, ONE)
    return nodes, found
