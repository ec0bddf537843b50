"""Estimates a search of a torus by Knuth's method: follow a random path down, and multiply the choices on the way.

A path ends at the first position whose whole tree is small, and that tree is searched. So a small board is counted
exactly, and most paths meet solutions. Every CPU gives the same estimate, so plans may be cut by it.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from services.queens.board import Board
from services.queens.torus.polya import has_solution
from services.queens.torus.positions import Position
from services.queens.torus.search import Search
from services.queens.torus.tree import Rules, best_line, free_squares, roots_of, rules_of, with_queen

NODE_SECONDS = 20e-9  # between a CPU with AVX-512 and one without
SMALL_TREE = 5000
MOST_PATHS = 64
NODES_PER_PATH = 500_000  # so that estimating a tree costs far less than searching it


class SearchSize(NamedTuple):
    nodes: int = 0
    solutions: int | None = 0
    """It is None if a sample of the search met none, which does not show that there are none."""

    @property
    def seconds(self) -> float:
        return self.nodes * NODE_SECONDS


def estimate_torus(board: Board) -> SearchSize:
    """Estimate the search of a whole torus.

    A board that Pólya's theorem settles may list a million squares, so it is kept out of the cache.
    """
    return _estimate_search(board) if has_solution(board.n) else SearchSize()


@lru_cache(maxsize=4096)
def _estimate_search(board: Board) -> SearchSize:
    roots = roots_of(board)
    return estimate_position(rules_of(board.n), roots[0]) if roots else SearchSize()


def estimate_position(rules: Rules, root: Position) -> SearchSize:
    """Estimate the search below a position, as the mean of some random paths."""
    search, random = Search(rules), Random(0)
    nodes = solutions = 0
    is_sample = False
    for paths in range(1, MOST_PATHS + 1):
        weight, found = _follow_path(search, root, random)
        nodes += weight * search.nodes
        solutions += weight * found
        is_sample |= weight > 1
        if nodes // paths < paths * NODES_PER_PATH:
            break
    mean_solutions = solutions // paths
    is_unknown = is_sample and not mean_solutions
    return SearchSize(nodes // paths, None if is_unknown else mean_solutions)


def _follow_path(search: Search, position: Position, random: Random) -> tuple[int, int]:
    """Go down at random to a small tree and search it. Return how many trees it stands for, and its solutions.

    Afterwards, `search.nodes` is the size of that tree.
    """
    weight = 1
    while True:
        search.start_from(position)
        solutions = search.advance(SMALL_TREE)
        if search.is_done:
            return weight, len(solutions)
        squares = free_squares(search.rules, position, best_line(position))
        weight *= len(squares)
        square = squares[int(random.random() * len(squares))]
        position = with_queen(search.rules, position, square)
