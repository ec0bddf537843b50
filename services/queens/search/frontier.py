"""Backtracking on a vector of partial boards at a time, which leaves no branch to mispredict.

Each depth has a stack of boards, held as five arrays, its fields: the three sets of `boards.py`, the untried squares
of the row to fill, and a key. A step gives each of the top boards its lowest untried square, puts back those with more
to try, and pushes the children that can still be finished.

A child inherits its parent's key, and a key grows by its depth's stride with each square passed, so a solution's key
spells the choices behind it.
"""

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import popcount
from services.kernels.vectors.lanes import (
    LANES,
    Lanes,
    aligned,
    compress,
    load,
    minimum,
    nonzero,
    splat,
    store,
    where_zero,
    whole_vectors,
    without,
)
from services.queens.search.boards import Boards, free_squares, lowest_square, placed
from services.queens.search.row_table import IS_PLAIN, NEEDED, OPEN, STRIDE, RowAhead, RowTable, row_ahead

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint32]
Sizes = NDArray[np.int64]
Outlook = tuple[RowAhead, RowAhead, RowAhead, RowAhead, RowAhead]
"""The children's row as their parents see it, and then the LOOKAHEAD rows after it as the children see them."""

STEP_BOARDS = 512  # the most that one step takes
STACK_BOARDS = 2 * STEP_BOARDS  # a stack is pushed to only while it holds less than a step, and grows by at most one
FIELD = STACK_BOARDS + 2 * LANES  # a step reads one vector ahead, and its last vector may be partly empty
COLUMNS, DIAGONALS, ANTIDIAGONALS, UNTRIED, KEYS = range(0, 5 * FIELD, FIELD)
PAGE = 1024  # words. A CPU delays a load behind any store to the same place in another page
STACK = 5 * PAGE + PAGE // 2  # so the five fields are padded, and neighbouring stacks start half a page apart
LOOKAHEAD = 4  # rows checked beyond a child's own
STEPS_PER_CALL = 20_000  # some milliseconds


class Frontier:
    """The stacks of one search. It serves one tree after another, all of the same height.

    A board on the last stack has one row to fill, and a free square there, so it stands for one solution.
    """

    def __init__(self, depths: int) -> None:
        self.stacks = aligned(depths * STACK, np.uint32)
        self.sizes = np.zeros(depths, np.int64)

    def plant(self, row_table: RowTable) -> None:
        """Start from the empty board. The frontier must be empty."""
        self.stacks[:STACK:FIELD] = 0
        self.stacks[UNTRIED] = row_table[OPEN, 0]
        self.sizes[0] = row_table[OPEN, 0] != 0

    def is_empty(self) -> bool:
        return not np.count_nonzero(self.sizes)

    def advance(self, row_table: RowTable, keys: Words) -> int:
        """Search for a while, and count the solutions met.

        Unless `keys` is empty, it gets their keys, and the search pauses when the next ones would not fit.
        """
        return _advance(row_table, self.stacks, self.sizes, keys)


@borrowing_kernel
def _advance(row_table: RowTable, stacks: Words, sizes: Sizes, keys: Words) -> int:
    last = len(sizes) - 1
    found = 0
    for _ in range(STEPS_PER_CALL):
        if len(keys):
            if found + whole_vectors(sizes[last]) > len(keys):
                break
            for at in range(0, sizes[last], LANES):
                store(keys, found + at, load(stacks, last * STACK + KEYS + at))
        found += sizes[last]
        sizes[last] = 0
        depth = _next_depth(sizes)
        if depth < 0:
            break
        step(row_table, stacks, sizes, depth)
    return found


@inlined
def _next_depth(sizes: Sizes) -> int:
    """Pick the deepest stack that fills a step, or else the shallowest that holds anything, or else -1."""
    shallowest = -1
    for depth in range(len(sizes) - 1, -1, -1):
        if sizes[depth] >= STEP_BOARDS:
            return depth
        if sizes[depth]:
            shallowest = depth
    return shallowest


@borrowing_kernel
def step(row_table: RowTable, stacks: Words, sizes: Sizes, depth: int) -> None:
    """Try one square on each of the top boards at `depth`. The stack below must hold less than a step."""
    rows_ahead = len(sizes) - depth - 2  # below the children's own
    if not row_table[IS_PLAIN, depth]:
        _step(row_table, stacks, sizes, depth, _outlook(row_table, depth), rows_ahead)
        return
    # LLVM compiles each call apart, with its constants folded in. Given literals, Numba would do so too, and slowly.
    outlook = _plain_outlook(splat(row_table[OPEN, depth + 1]))
    if rows_ahead > 4:
        _step(row_table, stacks, sizes, depth, outlook, int(np.intp(5)))
    elif rows_ahead == 4:
        _step(row_table, stacks, sizes, depth, outlook, int(np.intp(4)))
    elif rows_ahead == 3:
        _step(row_table, stacks, sizes, depth, outlook, int(np.intp(3)))
    else:
        _step(row_table, stacks, sizes, depth, outlook, rows_ahead)


@inlined
def _outlook(row_table: RowTable, depth: int) -> Outlook:
    return (
        row_ahead(row_table, depth, 1),
        row_ahead(row_table, depth + 1, 1),
        row_ahead(row_table, depth + 1, 2),
        row_ahead(row_table, depth + 1, 3),
        row_ahead(row_table, depth + 1, 4),
    )


@inlined
def _plain_outlook(squares: Lanes) -> Outlook:
    return (splat(1), squares), (splat(1), squares), (splat(2), squares), (splat(3), squares), (splat(4), squares)


@inlined
def _step(row_table: RowTable, stacks: Words, sizes: Sizes, depth: int, outlook: Outlook, rows_ahead: int) -> None:
    stack = depth * STACK
    stack_below = stack + STACK
    start = stack + max(0, whole_vectors(sizes[depth] - STEP_BOARDS))
    end = stack + sizes[depth]
    parents_end = start
    children_end = stack_below + sizes[depth + 1]
    stride = splat(row_table[STRIDE, depth])
    needed = splat(row_table[NEEDED, depth])
    distance, _ = outlook[0]

    store(stacks, end + UNTRIED, splat(0))  # lanes past the end hold no board
    # Each vector is judged one iteration early, so that no store waits for a mask.
    upcoming = _judge(stacks, start, outlook, rows_ahead, needed)
    for at in range(start, end, LANES):
        has_more, alive, free = upcoming
        upcoming = _judge(stacks, at + LANES, outlook, rows_ahead, needed)
        parents, untried, keys = _read(stacks, at)
        queens = lowest_square(untried)
        children_end = _push(stacks, children_end, alive, placed(parents, queens, distance), free, keys)
        parents_end = _push(stacks, parents_end, has_more, parents, untried ^ queens, keys + stride)
    sizes[depth] = parents_end - stack
    sizes[depth + 1] = children_end - stack_below


@inlined
def _judge(stacks: Words, at: int, outlook: Outlook, rows_ahead: int, needed: Lanes) -> tuple[int, int, Lanes]:
    """Return the masks of the parents and of the children that are worth pushing, and the children's free squares."""
    parents, untried, _ = _read(stacks, at)
    distance, open_squares = outlook[0]
    queens = lowest_square(untried)
    children = placed(parents, queens, distance)
    free = free_squares(children, open_squares)
    alive = minimum(queens, _can_be_finished(children, free, outlook, rows_ahead, needed))
    return nonzero(untried ^ queens), nonzero(alive), free


@inlined
def _can_be_finished(boards: Boards, free: Lanes, outlook: Outlook, rows_ahead: int, needed: Lanes) -> Lanes:
    """Return zero where one of the next rows has no free square, or none of the rows left can take a needed column."""
    poorest = free
    reachable = free
    for ahead in range(1, 1 + LOOKAHEAD):
        if ahead <= rows_ahead:
            free_ahead = _free_in(boards, outlook[ahead])
            poorest = minimum(poorest, free_ahead)
            reachable = reachable | free_ahead
    if rows_ahead > LOOKAHEAD:
        return poorest
    untaken = without(needed, boards[0])
    return poorest & where_zero(without(untaken, reachable))


@inlined
def _free_in(boards: Boards, row: RowAhead) -> Lanes:
    distance, open_squares = row
    return free_squares(placed(boards, splat(0), distance), open_squares)


@inlined
def _read(stacks: Words, at: int) -> tuple[Boards, Lanes, Lanes]:
    boards = load(stacks, at + COLUMNS), load(stacks, at + DIAGONALS), load(stacks, at + ANTIDIAGONALS)
    return boards, load(stacks, at + UNTRIED), load(stacks, at + KEYS)


@inlined
def _push(stacks: Words, at: int, mask: int, boards: Boards, untried: Lanes, keys: Lanes) -> int:
    """Write the lanes of `mask` from `at`, and return their end. Overwrites a whole vector of each field."""
    store(stacks, at + COLUMNS, compress(boards[0], mask))
    store(stacks, at + DIAGONALS, compress(boards[1], mask))
    store(stacks, at + ANTIDIAGONALS, compress(boards[2], mask))
    store(stacks, at + UNTRIED, compress(untried, mask))
    store(stacks, at + KEYS, compress(keys, mask))
    return at + int(popcount(mask))
