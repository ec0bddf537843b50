"""Lists a tree's solutions in lexicographic order, a bounded run at a time.

A walk lists a thousand prefixes, in order. The vector search finds their solutions in no useful order, each as a 32-bit
key. The keys are then sorted, and `keys.py` reads them.
"""

from collections.abc import Iterator
from math import factorial

import numpy as np

from services.core.checkpoint import Checkpoint
from services.kernels.vectors.lanes import aligned, whole_vectors
from services.queens.listing.keys import STRIP, STRIP_FIELDS, SortedKeys
from services.queens.listing.prefixes import TAIL_ROWS, enumerate_prefixes, new_prefixes, new_walk
from services.queens.search.frontier import Frontier
from services.queens.search.row_table import STRIDE, RowTable, row_table_of
from services.queens.search.tree import Tree

FIRST_ROOM = 2**16  # for keys; half of it must hold a stack of the frontier


class Lister:
    """Holds the buffers for trees of one height."""

    def __init__(self, depths: int, checkpoint: Checkpoint) -> None:
        tail_rows = min(depths, TAIL_ROWS)
        self.head_rows = depths - tail_rows
        self.strides = [factorial(rows_below) for rows_below in reversed(range(tail_rows))]
        self.checkpoint = checkpoint
        self.prefixes = new_prefixes(self.head_rows)
        self.frontier = Frontier(depths)
        self.keys = np.empty(FIRST_ROOM, np.uint32)
        self.strip = aligned(STRIP_FIELDS * STRIP, np.uint32)

    def runs(self, tree: Tree) -> Iterator[SortedKeys]:
        row_table = row_table_of(tree)
        row_table[STRIDE, self.head_rows :] = self.strides
        walk = new_walk(row_table, self.head_rows)
        depth = 0
        while depth >= 0:
            self.checkpoint()
            depth, prefix_count = enumerate_prefixes(row_table, walk, depth, self.prefixes, self.frontier.stacks)
            self.frontier.sizes[self.head_rows] = prefix_count
            if count := self._find_keys(row_table):
                keys = self.keys[: whole_vectors(count)]
                keys[:count].sort()
                keys[count:] = keys[count - 1]
                yield SortedKeys(row_table, self.prefixes, keys, count, self.strip)

    def _find_keys(self, row_table: RowTable) -> int:
        """Search until the frontier is empty. Leaves `keys` at most half full."""
        found = 0
        while True:
            found += self.frontier.advance(row_table, self.keys[found:])
            if len(self.keys) < 2 * found:
                self.keys = np.resize(self.keys, 2 * found)
            if self.frontier.is_empty():
                return found
            self.checkpoint()
