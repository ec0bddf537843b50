"""Counts a torus in either of two ways, each cut into units of about a tenth of a second.

Units are cut by the estimate, so a change to `estimates.py` changes what a stored plan means.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from services.core.checkpoint import Checkpoint
from services.core.shuffling import coprime_stride
from services.queens.board import Board
from services.queens.torus.classes import count_classes, shape_root
from services.queens.torus.estimates import SearchSize, estimate_position, estimate_torus
from services.queens.torus.polya import has_solution
from services.queens.torus.search import Search
from services.queens.torus.shapes import shapes_of
from services.queens.torus.tree import piece_of, roots_of, rules_of
from services.queens.torus.verification import obeying

UNIT_NODES = 5_000_000
LATER_SHAPES_SHARE = 0.4  # of the time for shape 0
SHAPE_SECONDS = 2e-4  # to set up one shape's search


def search_units(board: Board) -> int:
    return _pieces(estimate_torus(board))


def count_by_search(board: Board, units: Iterable[int], checkpoint: Checkpoint) -> int:
    """Count the solutions in these units by visiting every one."""
    roots = roots_of(board)
    if not roots:
        return 0
    rules, pieces = rules_of(board.n), search_units(board)
    search = Search(rules)
    count = 0
    for piece in _scattered(units, pieces):
        for position in piece_of(rules, roots, piece, pieces):
            for solutions in search.solutions(position, checkpoint):
                count += len(obeying(board, solutions))
    return count


def has_shapes(board: Board) -> bool:
    """Say whether the board keeps all its symmetries, and has triples of queens for them to act on."""
    return board.is_open and has_solution(board.n) and board.n >= 3


def shape_seconds(n: int) -> float:
    return _first_shape(n).seconds * (1 + LATER_SHAPES_SHARE) + len(_pieces_by_shape(n)) * SHAPE_SECONDS


def shape_units(n: int) -> int:
    return sum(_pieces_by_shape(n))


def count_by_shapes(n: int, units: Iterable[int], checkpoint: Checkpoint) -> Counter[str]:
    """Return the TOTALS of `classes.py` for these units, visiting only a few solutions of each symmetry class."""
    totals: Counter[str] = Counter()
    pieces = _pieces_by_shape(n)
    for unit in _scattered(units, sum(pieces)):
        shape, piece = 0, unit
        while piece >= pieces[shape]:
            piece -= pieces[shape]
            shape += 1
        totals.update(count_classes(n, shape, piece, pieces[shape], checkpoint))
    return totals


def check_totals(totals: Mapping[str, int]) -> None:
    """Raise ValueError unless a whole count by shapes met each class as often as it should."""
    if totals["met"] != totals["due"]:
        raise ValueError(f"the search met {totals['met']} solutions, but their classes call for {totals['due']}")


@cache
def _first_shape(n: int) -> SearchSize:
    return estimate_position(*shape_root(n, 0))


@cache
def _pieces_by_shape(n: int) -> tuple[int, ...]:
    """Return how many pieces each shape's search has. Each takes less than half as long as the one before it."""
    first = _pieces(_first_shape(n))
    return tuple(max(1, first >> shape) for shape in range(len(shapes_of(n).images)))


def _scattered(units: Iterable[int], total: int) -> Iterator[int]:
    """Yield each unit's piece. The pieces are about a golden section apart, so any range of units is a fair sample."""
    stride = coprime_stride(total, at_least=total * 618 // 1000)
    return (unit * stride % total for unit in units)


def _pieces(size: SearchSize) -> int:
    return 1 + size.nodes // UNIT_NODES
