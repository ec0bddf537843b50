"""Estimates a search without running it.

Knuth's estimator follows one random path down the tree, and multiplies the choices it meets. Few such paths reach a
solution, so this one follows many of them together: at each depth it keeps an even sample of all their children,
and scales up by the share that it kept. A tree that never needs sampling is counted exactly.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined, kernel
from services.kernels.vectors.bits import popcount
from services.queens.board import Board
from services.queens.search.frontier import FIELD, STACK, STEP_BOARDS, UNTRIED, Frontier, Sizes, Words, step
from services.queens.search.row_table import RowTable, row_table_of
from services.queens.search.tree import Tree

Floats = NDArray[np.float64]

NODE_SECONDS = 1.3e-9  # on a server CPU with AVX2
UNKNOWN_SECONDS = 1.0
"""Stands in for a search whose length nobody can tell: too long for the quick slot, and far inside the budget."""
MOST_ROUNDS = 16
NODES_FOR_A_ROUND = 100_000  # so that estimating a small tree costs less than searching it
MOST_DEPTHS = 32
OFFSETS = np.random.default_rng(0).random((MOST_ROUNDS, MOST_DEPTHS))


class Effort(NamedTuple):
    nodes_by_depth: tuple[float, ...]
    solutions: float

    @property
    def nodes(self) -> float:
        return sum(self.nodes_by_depth)

    @property
    def seconds(self) -> float:
        """CPU time to count the solutions."""
        return self.nodes * NODE_SECONDS

    @property
    def has_died_out(self) -> bool:
        """Tell whether the tree was sampled and no path got to the last row. Its solutions are then unknown, not 0."""
        return self.solutions == 0 and max(self.nodes_by_depth) > STEP_BOARDS

    @property
    def unseen_seconds(self) -> float:
        """Make an allowance for the rows that a sample died out before.

        Each sampled board stands for `weight` others, and any of those may fill the remaining rows in every order.
        """
        if not self.has_died_out:
            return 0
        weight = max(self.nodes_by_depth) / STEP_BOARDS
        unseen_rows = self.nodes_by_depth.count(0)
        return min(UNKNOWN_SECONDS, weight * math.factorial(unseen_rows) * NODE_SECONDS)


def estimate_board(board: Board) -> Effort:
    return estimate_tree(Tree.of(board))


@lru_cache(maxsize=4096)
def estimate_tree(tree: Tree, most_rounds: int = MOST_ROUNDS) -> Effort:
    row_table = row_table_of(tree)
    frontier = Frontier(len(tree.rows))
    nodes = np.zeros(len(tree.rows))
    spare = np.empty(STACK, np.uint32)
    for rounds, offsets in enumerate(OFFSETS[:most_rounds], start=1):
        frontier.plant(row_table)
        _sample(row_table, frontier.stacks, frontier.sizes, spare, offsets, nodes)
        by_depth = (nodes / rounds).tolist()
        if sum(by_depth) < rounds * NODES_FOR_A_ROUND:
            break
    return Effort(tuple(by_depth), by_depth[-1])


@kernel
def _sample(row_table: RowTable, stacks: Words, sizes: Sizes, spare: Words, offsets: Floats, nodes: Floats) -> None:
    """Add one estimate of each depth's nodes to `nodes`."""
    weight = 1.0  # how many boards of the whole tree each sampled one stands for
    last = len(sizes) - 1
    for depth in range(last):
        here = depth * STACK
        children = 0
        for board in range(sizes[depth]):
            children += popcount(stacks[here + UNTRIED + board])
        nodes[depth] += weight * children
        spacing = max(1.0, children / STEP_BOARDS)
        weight *= spacing
        sizes[depth] = _thin(stacks, here, sizes[depth], spare, spacing * offsets[depth], spacing)
        step(row_table, stacks, sizes, depth)
    nodes[last] += weight * sizes[last]
    sizes[last] = 0


@inlined
def _thin(stacks: Words, here: int, size: int, spare: Words, position: float, spacing: float) -> int:
    """Keep one in every `spacing` of a stack's untried squares, each on a board of its own.

    The first is the one at `position`. Returns how many were kept. `spare` must have room for a stack.
    """
    for field in range(0, UNTRIED + 1, FIELD):
        for board in range(size):
            spare[field + board] = stacks[here + field + board]
    kept = passed = 0
    for board in range(size):
        untried = np.int64(spare[UNTRIED + board])
        while untried and kept < STEP_BOARDS:
            square = untried & -untried
            untried ^= square
            passed += 1
            if position < passed:
                for field in range(0, UNTRIED, FIELD):
                    stacks[here + field + kept] = spare[field + board]
                stacks[here + UNTRIED + kept] = square
                kept += 1
                position += spacing
    return kept
