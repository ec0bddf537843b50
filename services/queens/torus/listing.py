"""Lists the solutions of a torus in lexicographic order.

The search finds solutions in no useful order. So rows are filled from the top until what is left is a small tree, and
that tree's solutions are sorted.
"""

from collections.abc import Iterator

import numpy as np

from services.core.checkpoint import Checkpoint
from services.queens.board import Board
from services.queens.torus.estimates import estimate_position
from services.queens.torus.positions import ROWS, Position, remove_squares
from services.queens.torus.search import Search
from services.queens.torus.tree import Rules, children, open_rows, piece_of, roots_of, rules_of, with_queen
from services.queens.torus.verification import Solutions, obeying

SMALL_TREE_SECONDS = 0.1
MOST_SORTED = 1_000_000  # solutions


def solutions_in_order(
    board: Board, piece: int, pieces: int, checkpoint: Checkpoint, first_half: bool = False
) -> Iterator[Solutions]:
    """Yield one piece of the list, or of the `first_half` of an open board's list, in arrays of bounded size."""
    roots = roots_of(board)
    if not roots:
        return
    search = Search(rules_of(board.n))
    if first_half:
        roots = _before_the_middle(search.rules, roots[0])
    for position in piece_of(search.rules, roots, piece, pieces, _top_open_row):
        for solutions in _in_order(board, search, position, checkpoint):
            yield obeying(board, solutions)


def _in_order(board: Board, search: Search, position: Position, checkpoint: Checkpoint) -> Iterator[Solutions]:
    solutions = _gathered(search, position, checkpoint) if _is_small(board, search.rules, position) else None
    if solutions is None:
        for child in children(search.rules, position, _top_open_row(position)):
            yield from _in_order(board, search, child, checkpoint)
    elif len(solutions):
        as_bytes = solutions.view(f"S{search.rules.n}")
        as_bytes.sort(axis=0)
        yield solutions


def _gathered(search: Search, position: Position, checkpoint: Checkpoint) -> Solutions | None:
    """Find all of a tree's solutions, or return None if it has too many to sort, whatever its estimate said."""
    found, count = [], 0
    for solutions in search.solutions(position, checkpoint):
        found.append(solutions)
        count += len(solutions)
        if count > MOST_SORTED:
            return None
    return np.concatenate(found)


def _is_small(board: Board, rules: Rules, position: Position) -> bool:
    """Say whether the tree below has at most a few million positions, and some tens of thousands of solutions.

    Blocked squares can make a tree small while many rows are open. Filling rows from the top would then take far longer
    than the whole search, which goes to the narrow lines first.
    """
    if len(open_rows(position)) <= (board.n // 2) + 8:
        return True
    return bool(board.blocked) and estimate_position(rules, position).seconds <= SMALL_TREE_SECONDS


def _top_open_row(position: Position) -> int:
    return ROWS + open_rows(position)[0]


def _before_the_middle(rules: Rules, empty: Position) -> list[Position]:
    """Return the roots of the solutions that come before their mirror images.

    Here n is odd, so the second row settles a tie in the top row.
    """
    n = rules.n
    middle = n // 2
    left = [with_queen(rules, empty, col) for col in range(middle)]
    tied = with_queen(rules, empty, middle)
    remove_squares(tied, n, np.full(n - middle, 1), np.arange(middle, n))
    return [*left, tied]
