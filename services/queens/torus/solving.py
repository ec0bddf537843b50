"""Finds one solution of a torus by construction or by search, or shows that it has none."""

import numpy as np

from services.core.checkpoint import Checkpoint
from services.core.squares import Square
from services.queens.board import Board
from services.queens.solving.search import Outcome
from services.queens.torus.estimates import estimate_torus
from services.queens.torus.polya import has_solution, linear_solution
from services.queens.torus.search import Search
from services.queens.torus.tree import roots_of, rules_of

SETUP_SECONDS = 0.001
NODES_BETWEEN_CHECKPOINTS = 20_000


def solve_torus(board: Board, method: str, seed: int, checkpoint: Checkpoint) -> Outcome:
    """Find one solution of a torus. `method` is "backtracking", or for an open board "construction"."""
    if not has_solution(board.n):
        return Outcome(None, work={})
    if method == "construction":
        return Outcome(linear_solution(board.n, seed), {"queens_placed": board.n})
    return _search(board, seed, checkpoint)


def search_seconds(board: Board) -> float:
    """Estimate the time to the first solution, or the time for the whole tree if the estimate meets none."""
    size = estimate_torus(board)
    return SETUP_SECONDS + size.seconds / (size.solutions or 1)


def _search(board: Board, seed: int, checkpoint: Checkpoint) -> Outcome:
    """Search for one solution. The seed shifts the board, which changes only the order of the search."""
    n = board.n
    down, right = divmod(seed % (n * n), n)

    def shifted(squares: tuple[Square, ...]) -> tuple[Square, ...]:
        return tuple(sorted(((row + down) % n, (col + right) % n) for row, col in squares))

    search = Search(rules_of(n))
    for root in roots_of(Board(n, shifted(board.fixed), shifted(board.blocked), torus=True)):
        search.start_from(root)
        while not search.is_done:
            checkpoint()
            for solution in search.advance(NODES_BETWEEN_CHECKPOINTS):
                columns = (np.roll(solution, -down).astype(np.int64) - right) % n
                return Outcome(columns.astype(np.uint32), {"nodes": search.nodes})
    return Outcome(None, {"nodes": search.nodes})
