"""Finds every solution under a position, as an exact cover of the torus's lines.

Every line needs a queen, not only every row. So the search always fills the open line with the fewest free squares,
of whatever kind, and gives a position up as soon as any line has none. At n=29 that takes about 2,500 positions for
each solution.

The search is depth first, but it makes up to WIDTH children at once. They do not depend on each other, so the CPU works
on several at a time and has no branch to guess. Each depth holds those children, and a circular queue with an entry
for each of them that has squares left to try.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.kernels.vectors.lanes import aligned
from services.queens.torus.positions import LINES, ROWS, SQUARES, Position, Positions, narrowest_line, queen_column
from services.queens.torus.tree import Rules, best_line, open_rows, place, remove_lesser_shapes
from services.queens.torus.verification import Solutions, verified

Numbers = NDArray[np.int64]

WIDTH = 32
POSITION, LINE, UNTRIED = range(3)  # the fields of an entry
HEAD, TAIL = range(2)  # the ends of a queue, which only grow: entry i is at i % WIDTH
NODES_PER_CALL = 2_000_000  # some tens of milliseconds
SOLUTIONS_PER_CALL = 2**14


class Search:
    """The buffers of one search at a time. A position's depth is its number of queens."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.positions = aligned((rules.n + 1) * WIDTH * LINES, np.uint32)
        self.queues = np.zeros((rules.n + 1, WIDTH, UNTRIED + 1), np.int64)
        self.ends = np.zeros((rules.n + 1, TAIL + 1), np.int64)
        self.found = np.empty((SOLUTIONS_PER_CALL, rules.n), np.uint8)
        self.depth = -1
        self.nodes = 0

    def solutions(self, root: Position, checkpoint: Checkpoint) -> Iterator[Solutions]:
        """Yield arrays of the solutions under `root`, of which some may be empty. The order is arbitrary but fixed."""
        self.start_from(root)
        while not self.is_done:
            checkpoint()
            yield self.advance(NODES_PER_CALL)

    def start_from(self, root: Position) -> None:
        """Drop any earlier search, and get ready to search under `root`."""
        missing = len(open_rows(root))
        if missing:
            line = best_line(root)
        else:  # a full board is found by placing its top queen once more
            line = ROWS
            missing = 1
        self.depth = self.rules.n - missing
        self.nodes = 0
        at = self.depth * WIDTH * LINES
        untried = root[line] & SQUARES
        self.positions[at : at + LINES] = root
        self.queues[self.depth, 0] = at, line, untried
        self.ends[:] = 0
        self.ends[self.depth, TAIL] = untried != 0

    @property
    def is_done(self) -> bool:
        return self.depth < 0

    def advance(self, most_nodes: int) -> Solutions:
        """Search about `most_nodes` more positions, and return the solutions among them, verified."""
        self.depth, nodes, found = _advance(
            self.rules, self.positions, self.queues, self.ends, self.depth, most_nodes, self.found
        )
        self.nodes += nodes
        return verified(self.found[:found].copy())


@borrowing_kernel
def _advance(
    rules: Rules, positions: Positions, queues: Numbers, ends: Numbers, depth: int, most_nodes: int, found: Solutions
) -> tuple[int, int, int]:
    """Search on from `depth`, until `most_nodes` positions are made or `found` is nearly full.

    Return the depth to resume at, which is -1 at the end, and the numbers of positions and of solutions.
    """
    nodes = solutions = 0
    while depth >= 0 and nodes < most_nodes and solutions + WIDTH <= len(found):
        if ends[depth, HEAD] == ends[depth, TAIL]:
            depth -= 1
            continue
        children = _make_children(rules, positions, queues, ends, depth)
        nodes += children
        if depth + 1 < rules.n:
            depth += 1
            continue
        for child in range(children):
            for row in range(rules.n):
                found[solutions, row] = queen_column(positions, (rules.n * WIDTH + child) * LINES, row)
            solutions += 1
    return depth, nodes, solutions


@inlined
def _make_children(rules: Rules, positions: Positions, queues: Numbers, ends: Numbers, depth: int) -> int:
    """Try the next squares in the queue at `depth`, and replace the positions and the queue below it."""
    queue, queue_below = queues[depth], queues[depth + 1]
    head, tail = ends[depth, HEAD], ends[depth, TAIL]
    children = tail_below = 0
    while head < tail and children < WIDTH:
        entry = queue[head & (WIDTH - 1)]
        parent, line, untried = entry[POSITION], entry[LINE], entry[UNTRIED]
        head += 1
        tail = _enqueue(queue, tail, parent, line, untried & (untried - 1))

        square = int(rules.squares_on_lines[line, lowest_bit_index(untried)])
        child = ((depth + 1) * WIDTH + children) * LINES
        children += 1
        place(rules, positions, parent, child, square)
        if depth < rules.pruned_queens:
            remove_lesser_shapes(rules, positions, child, square)

        narrowest = narrowest_line(positions, child)
        tail_below = _enqueue(queue_below, tail_below, child, narrowest, positions[child + narrowest] & SQUARES)
    ends[depth, HEAD], ends[depth, TAIL] = head, tail
    ends[depth + 1, HEAD], ends[depth + 1, TAIL] = 0, tail_below
    return children


@inlined
def _enqueue(queue: Numbers, tail: int, position: int, line: int, untried: int) -> int:
    """Add an entry to a queue, and return the new tail.

    An entry with nothing to try is written too, to spare a branch, but the tail does not pass it.
    """
    entry = queue[tail & (WIDTH - 1)]
    entry[POSITION], entry[LINE], entry[UNTRIED] = position, line, untried
    return tail + (untried != 0)
