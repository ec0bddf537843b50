"""Which method `auto` counts a board by."""

from services.kinds.queens.count_methods import Backtracking, Method, methods_for
from services.queens.board import Board
from services.queens.counting.colours.cost import join_seconds
from services.queens.search.estimates import NODE_SECONDS
from services.queens.search.random_paths import rough_nodes
from services.queens.search.tree import Tree

NOT_WORTH_COMPARING = 5e-3  # seconds; planning and estimating the join of a new board would take about as long
STANDARD_LANES = 8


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
    """Choose a method by estimates that do not depend on the vector width.

    Parts add up only if every cluster takes the same method.
    """
    if board.is_open:
        return "join"
    backtracking_seconds = Backtracking.SETUP_SECONDS + (rough_nodes(Tree.of(board)) * NODE_SECONDS)
    if backtracking_seconds < NOT_WORTH_COMPARING:
        return "backtracking"
    return "backtracking" if backtracking_seconds < join_seconds(board, STANDARD_LANES) else "join"
