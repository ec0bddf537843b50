"""Which method `auto` counts a board by."""

from services.kinds.queens.count_methods import Method, methods_for
from services.queens.board import Board
from services.queens.counting.colours.cost import Costs, join_seconds
from services.queens.search.random_paths import rough_nodes
from services.queens.search.tree import Tree

NOT_WORTH_COMPARING = 5e-3  # seconds; planning and estimating the join of a new board would take about as long

# These choose the method of a count in parts. If they changed, parts counted before could not join later ones.
STANDARD_JOIN = Costs(setup=3e-4, unit=3e-6, placement=0.75e-9)
STANDARD_SETUP_SECONDS = 4e-4
STANDARD_NODE_SECONDS = 0.8e-9


def automatic_method(board: Board, in_parts: bool) -> Method:
    methods = methods_for(board)
    if board.torus:
        return "backtracking" if methods["symmetry"].obstacle(board) else "symmetry"
    if methods["join"].obstacle(board):
        return "backtracking"
    if in_parts:
        return _same_on_every_cpu(board)
    backtracking_seconds = methods["backtracking"].seconds(board)
    if not board.is_open and backtracking_seconds < NOT_WORTH_COMPARING:
        return "backtracking"
    return "backtracking" if backtracking_seconds < methods["join"].seconds(board) else "join"


def _same_on_every_cpu(board: Board) -> Method:
    """Choose a method by estimates that depend on neither the vector width nor the release.

    Parts add up only if every cluster takes the same method.
    """
    if board.is_open:
        return "join"
    backtracking_seconds = STANDARD_SETUP_SECONDS + (rough_nodes(Tree.of(board)) * STANDARD_NODE_SECONDS)
    if backtracking_seconds < NOT_WORTH_COMPARING:
        return "backtracking"
    return "backtracking" if backtracking_seconds < join_seconds(board, STANDARD_JOIN) else "join"
