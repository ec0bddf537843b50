"""Lists a tree's solutions in lexicographic order, a bounded batch at a time.

A plain depth-first walk fills all rows but the last few, and hands a batch of such boards, the seeds, to the vector
search. That finds their solutions in no useful order, each as a 32-bit key: the seed's number, then for each later
row the rank of its queen among the free squares, as digits in the factorial base. Sorted keys are sorted solutions.
"""

from collections.abc import Iterator
from math import factorial

import numpy as np
from numpy.typing import NDArray

from services.checkpoint import Checkpoint
from services.compiled import kernel
from services.queens.frontier import (
    BATCH,
    COLUMNS,
    KEYS,
    LEFTS,
    OPEN,
    RIGHTS,
    ROW,
    STACK,
    STRIDE,
    UNTRIED,
    Bytes,
    Frontier,
    Words,
    free_squares,
    layout_of,
    nth_square,
    placed,
)
from services.queens.lanes import LANES, load, lowest_bit_index, splat
from services.queens.more_lanes import bit_indexes, load_bytes, quotients, store_bytes, times, whole_vectors
from services.queens.tree import Tree

Walk = NDArray[np.int64]
"""For each depth: taken columns, both kinds of diagonal, untried squares, and the column being tried."""

TAIL = 10  # rows that the vector search fills
SEEDS = 2 * BATCH  # a stack holds them, and their keys fit 32 bits
KEYS_PER_SEED = factorial(TAIL)
WALK_STEPS = 2**20  # some tens of milliseconds


class Lister:
    """Holds the buffers for trees of one height."""

    def __init__(self, depths: int, checkpoint: Checkpoint) -> None:
        self.head, self.checkpoint = max(0, depths - TAIL), checkpoint
        self.frontier = Frontier(depths)
        self.heads = np.empty((self.head, SEEDS), np.uint8)
        self.keys = np.empty(2**16, np.uint32)

    def batches(self, tree: Tree) -> Iterator[Bytes]:
        """Arrays with a line for each of the tree's rows, and a column for each solution."""
        layout = layout_of(tree)
        layout[STRIDE, self.head :] = [factorial(below) for below in reversed(range(len(tree.rows) - self.head))]
        walk, depth = np.zeros((self.head + 1, 5), np.int64), 0
        walk[0, 3] = tree.open_squares[0]
        while depth >= 0:
            self.checkpoint()
            depth, self.frontier.sizes[self.head] = _sow(layout, walk, depth, self.frontier.stacks, self.heads)
            if len(keys := self._sorted_keys(layout)):
                yield self._spell(layout, keys)

    def _sorted_keys(self, layout: Words) -> Words:
        found = self.frontier.advance(layout, self.keys)
        while not self.frontier.is_empty():
            self.checkpoint()
            if len(self.keys) < 2 * found:
                self.keys = np.resize(self.keys, 2 * found)
            found += self.frontier.advance(layout, self.keys[found:])
        self.keys[:found].sort()
        return self.keys[:found]

    def _spell(self, layout: Words, keys: Words) -> Bytes:
        width = whole_vectors(len(keys))
        columns, tails = np.zeros((layout.shape[1], width), np.uint8), np.zeros(width, np.uint32)
        _spell_heads(keys, self.heads, columns, tails)
        _spell_tails(layout, self.head, tails, columns)
        return columns[:, : len(keys)]


@kernel
def _sow(layout: Words, walk: Walk, depth: int, stacks: Words, heads: Bytes) -> tuple[int, int]:
    """Walk on for a while. Returns the depth to resume at, or -1 at the end, and the number of seeds stacked."""
    head, seeds = len(heads), 0
    for _ in range(WALK_STEPS):
        if depth < 0 or seeds == SEEDS:
            break
        untried = walk[depth, 3]
        if untried and depth < head:
            walk[depth, 3], walk[depth, 4] = untried & (untried - 1), lowest_bit_index(untried)
            queen, gap = untried & -untried, np.int64(layout[ROW, depth + 1] - layout[ROW, depth])
            columns, rights = walk[depth, 0] | queen, (walk[depth, 1] | queen) << gap
            lefts = (walk[depth, 2] | queen) >> gap
            depth += 1
            walk[depth, 0], walk[depth, 1], walk[depth, 2] = columns, rights, lefts
            walk[depth, 3] = layout[OPEN, depth] & ~(columns | rights | lefts)
            continue
        if untried:
            at = head * STACK + seeds
            stacks[at + COLUMNS], stacks[at + RIGHTS] = walk[head, 0], walk[head, 1]
            stacks[at + LEFTS], stacks[at + UNTRIED] = walk[head, 2], untried
            stacks[at + KEYS] = seeds * KEYS_PER_SEED
            for above in range(head):
                heads[above, seeds] = walk[above, 4]
            seeds += 1
        depth -= 1
    return depth, seeds


@kernel
def _spell_heads(keys: Words, heads: Bytes, columns: Bytes, tails: Words) -> None:
    for at in range(len(keys)):
        seed = np.uint32(keys[at] // np.uint32(KEYS_PER_SEED))
        tails[at] = keys[at] - seed * np.uint32(KEYS_PER_SEED)
        for depth in range(len(heads)):
            columns[depth, at] = heads[depth, seed]


@kernel
def _spell_tails(layout: Words, head: int, tails: Words, columns: Bytes) -> None:
    depths, width = columns.shape
    for at in range(0, width, LANES):
        boards, digits = (splat(0), splat(0), splat(0)), load(tails, at)
        for depth in range(depths):
            if depth < head:
                queens = splat(1) << load_bytes(columns, depth * width + at)
            else:
                stride = splat(layout[STRIDE, depth])
                ranks = quotients(digits, stride)
                digits = digits - times(ranks, stride)
                queens = nth_square(free_squares(boards, splat(layout[OPEN, depth])), ranks, depths - 1 - depth)
                store_bytes(columns, depth * width + at, bit_indexes(queens))
            boards = placed(boards, queens, splat(layout[ROW, min(depth + 1, depths - 1)] - layout[ROW, depth]))
