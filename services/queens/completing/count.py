"""Counts, and estimates, the completions of a board with at most MOST_FREE_ROWS free rows.

The search is cut as a `Tree` is: the root covers the positions from 0 to 1, and each node shares its interval equally
among its children. A completion belongs to the span in which its interval ends.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.random_numbers import seeded_rng
from services.queens.board import Board
from services.queens.completing.search import (
    FREE,
    ROOT,
    UNLIMITED,
    Search,
    advance,
    choose_row,
    descend_at_random,
    new_search,
    search_seconds,
    set_board,
)

NODES_BETWEEN_CHECKPOINTS = 500_000
NODES_TO_COUNT_AT_ONCE = 20_000  # an estimate counts so small a tree exactly
RANDOM_PATHS = 2000


class SearchSize(NamedTuple):
    seconds: float
    solutions: float | None
    """It is None if a sample of the search met none, which does not show that there are none."""


def count_completions(board: Board, start: Fraction, stop: Fraction, checkpoint: Checkpoint = carry_on) -> int:
    """Count the completions that lie between two positions. From 0 to 1 is all of them."""
    if board.clash() or start >= stop:
        return 0
    search, size = _search_of(board)
    return _count_between(search, size, ROOT, start, stop, checkpoint)


def estimate_completions(board: Board) -> SearchSize:
    """Estimate the time of a count, and its result.

    This is not cached, as a cache would keep boards that may each have a million blocked squares.
    """
    if board.clash():
        return SearchSize(0, 0)
    search, size = _search_of(board)
    depth, nodes, found = advance(search, size, ROOT, ROOT, NODES_TO_COUNT_AT_ONCE, UNLIMITED)
    if depth < ROOT:
        return SearchSize(search_seconds(nodes, size), found if size else 1)
    rng, columns = seeded_rng(0), np.empty(board.n, np.int64)
    paths = [descend_at_random(search, size, rng, columns) for _ in range(RANDOM_PATHS)]
    _, mean_nodes, mean_found = np.mean(paths, axis=0).tolist()
    return SearchSize(search_seconds(max(nodes, mean_nodes), size), max(found, mean_found) or None)


def _search_of(board: Board) -> tuple[Search, int]:
    """Return a search that is ready to run on this board, and the number of free rows."""
    columns = np.full(board.n, FREE, np.int64)
    for row, col in board.fixed:
        columns[row] = col
    search = new_search(board.n, board.n - len(board.fixed))
    size = set_board(search, columns)
    places = {row: index for index, row in enumerate(search.rows[0, :size].tolist())}
    for row, col in board.blocked:
        if row in places:
            search.options[0, places[row]] &= ~search.column_bits[board.n + col]
    choose_row(search, size, ROOT)
    return search, size


def _count_between(
    search: Search, size: int, depth: int, start: Fraction, stop: Fraction, checkpoint: Checkpoint
) -> int:
    """Count the completions below the node at `depth` that lie between `start` and `stop`.

    Here the node's own interval is from 0 to 1, and the span may reach past either end.
    """
    if depth == size:
        return int(stop >= 1)
    if start <= 0 and stop >= 1:
        return _count_all(search, size, depth, checkpoint)
    children = int(search.untried[depth].view(np.uint64)).bit_count()
    count = 0
    for child in range(children):
        advance(search, size, depth, depth, 1, UNLIMITED)  # places the next child's queen
        child_start = (start * children) - child
        child_stop = (stop * children) - child
        if child_start < 1 and child_stop > 0:
            count += _count_between(search, size, depth + 1, child_start, child_stop, checkpoint)
    return count


def _count_all(search: Search, size: int, top: int, checkpoint: Checkpoint) -> int:
    """Count all the completions below the node at depth `top`."""
    depth, count = top, 0
    while depth >= top:
        checkpoint()
        depth, _, found = advance(search, size, depth, top, NODES_BETWEEN_CHECKPOINTS, UNLIMITED)
        count += found
    return count
