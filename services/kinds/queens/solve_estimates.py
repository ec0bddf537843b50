"""About how long each method takes to find one solution."""

from services.kinds.queens.solve_request import SolveProblem
from services.queens.board import Board
from services.queens.search.estimates import UNKNOWN_SECONDS
from services.queens.solving.one_solution import Method
from services.queens.torus import solving as torus

CLASSIC: tuple[Method, ...] = ("textbook", "qs1", "qs2", "qs3", "qs4", "genetic")

CACHED_N = 200_000
"""Past about so many queens, each swap of QS2 waits for memory."""

SECONDS_A_QUEEN = {"construction": 4e-8, "local_search": 1.5e-7}
SECONDS_A_SQUARE = 4e-8
SECONDS_A_LISTED_SQUARE = 1e-6
FEW_FREE_ROWS = 12
"""Even a complete search of so few takes only milliseconds."""


def solve_seconds(problem: SolveProblem) -> float:
    board = problem.board
    if problem.method in CLASSIC:
        return classic_seconds(problem.method, board, problem.population)
    if problem.takes_linear_time:
        return board.n * SECONDS_A_QUEEN[problem.methods[0]]
    if board.torus:
        return min(torus.search_seconds(board), UNKNOWN_SECONDS)
    free_rows = board.free_rows
    setup = free_rows**2 * SECONDS_A_SQUARE if problem.method == "backtracking" else 0
    reading = (board.n + len(board.fixed) + len(board.blocked)) * SECONDS_A_LISTED_SQUARE
    is_tiny = free_rows <= FEW_FREE_ROWS and "backtracking" in problem.methods
    return setup + reading + (0 if is_tiny else UNKNOWN_SECONDS)


def classic_seconds(method: Method, board: Board, population: int) -> float:
    """Estimate a method's time, by curves fitted to what `benchmarks/methods.py` measures on open boards."""
    n = board.n
    if method == "textbook":
        return 2.5e-9 * n * _textbook_placements(board.free_rows)
    if method == "qs1":
        return 1e-9 * n**2
    if method == "qs2":
        return (4e-7 if n <= CACHED_N else 2e-6) * n
    if method == "genetic":
        evaluations = max(600, population) * n
        return evaluations * (1e-7 + (1.2e-9 * n))
    return 1.2e-7 * n


def _textbook_placements(rows: int) -> float:
    """Estimate how many queens the textbook method places.

    Each makes the next row try its n squares. The true number jumps about, and odd boards are the easier.
    """
    placements: float = 1.77 ** min(rows, 100)  # a raised limit must not overflow the float
    return placements / 3 if rows % 2 else placements
