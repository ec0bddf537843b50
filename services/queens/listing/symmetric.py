"""Lists the solutions that a rotation of the board leaves unchanged, in order, with the search of `orbits.py`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.queens.board import Board
from services.queens.search.orbits import (
    ANTIDIAGONALS,
    COLS,
    DIAGONALS,
    EXHAUSTED,
    KINDS_OF_LINE,
    ORBIT_QUEENS,
    PLACED,
    ROWS,
    STEPS_BETWEEN_CHECKPOINTS,
    Numbers,
    OrbitSearch,
    Rotation,
    new_search,
    next_solution,
    orbits_of,
)
from services.queens.search.tree import Tree

Bytes = NDArray[np.uint8]

PIECE_SOLUTIONS = 2**13

SAMPLE_BOARDS = 512
NODE_SECONDS = 11e-9


class SymmetricLister:
    """Lists the solutions in the trees of one board that a rotation leaves unchanged."""

    def __init__(self, board: Board, rotation: Rotation, checkpoint: Checkpoint) -> None:
        self.board, self.rotation, self.checkpoint = board, rotation, checkpoint

    def pieces(self, tree: Tree) -> Iterator[Bytes]:
        """Yield arrays that have a line for each of the tree's rows and a column for each solution. None is empty."""
        search = new_search(*_open_orbits(self.board, self.rotation, tree))
        solutions = np.empty((PIECE_SOLUTIONS, self.board.n), np.uint8)
        depth = 0
        while depth != EXHAUSTED:
            self.checkpoint()
            depth, found = _list(search, self.rotation == "quarter_turn", depth, solutions)
            if found:
                yield solutions[:found].T.take(tree.rows, axis=0)


def fills_the_rows(n: int, rotation: Rotation) -> bool:
    """Say whether whole orbits can fill n rows, with at most one queen left over for the centre."""
    return n % ORBIT_QUEENS[rotation] <= 1


def estimate_symmetric(board: Board, rotation: Rotation, tree: Tree) -> tuple[float, float]:
    """Estimate the seconds of the search, and its solutions, from a random sample of the boards at each depth."""
    n = board.n
    orbits, open_squares = _open_orbits(board, rotation, tree)
    rng = np.random.default_rng(0)
    held = np.zeros((1, KINDS_OF_LINE), np.int64)  # each board's lines
    weight, nodes, solutions = 1.0, 0.0, 0.0
    while len(held):
        first_empty = ~held[:, ROWS] & (held[:, ROWS] + 1)
        rows = np.bitwise_count(first_empty - 1).astype(np.int64)
        on_diagonals = (held[:, ANTIDIAGONALS] >> rows) | (held[:, DIAGONALS] >> (n - 1 - rows))
        free = open_squares[rows] & ~(held[:, COLS] | on_diagonals)
        parents, cols = np.nonzero((free[:, None] >> np.arange(n)) & 1)
        nodes += weight * len(cols)
        if len(cols) > SAMPLE_BOARDS:
            weight *= len(cols) / SAMPLE_BOARDS
            kept = rng.choice(len(cols), SAMPLE_BOARDS, replace=False)
            parents, cols = parents[kept], cols[kept]
        held = held[parents] | orbits[rows[parents], cols]
        is_solution = held[:, ROWS] == (1 << n) - 1
        solutions += weight * int(is_solution.sum())
        held = held[~is_solution]
    return nodes * NODE_SECONDS, solutions


def _open_orbits(board: Board, rotation: Rotation, tree: Tree) -> tuple[Numbers, Numbers]:
    """Return the lines of each square's orbit, and for each row the squares whose whole orbit is open in the tree."""
    orbits, safe_squares = orbits_of(board.n, rotation)
    masks = {row: 1 << col for row, col in board.fixed} | dict(zip(tree.rows, tree.open_squares, strict=True))
    bits = 1 << np.arange(board.n)
    is_open = (np.array([masks[row] for row in range(board.n)])[:, None] & bits) != 0
    images = [np.rot90(is_open, quarters) for quarters in range(0, 4, 4 // ORBIT_QUEENS[rotation])]
    open_squares = safe_squares & (np.all(images, axis=0) @ bits)
    is_possible = fills_the_rows(board.n, rotation) and open_squares.all()  # or a search could take years to find out
    return orbits, open_squares * is_possible


@borrowing_kernel
def _list(search: OrbitSearch, is_quarter_turn: bool, depth: int, solutions: Bytes) -> tuple[int, int]:
    """Search until `solutions` is full or a checkpoint is due. Return the depth, and how many were written."""
    found, steps = 0, STEPS_BETWEEN_CHECKPOINTS
    while found < len(solutions):
        is_solution, depth, steps = next_solution(search, depth, steps)
        if not is_solution:
            break
        _write_solution(search.stack, depth, is_quarter_turn, solutions[found])
        found += 1
    return depth, found


@inlined
def _write_solution(stack: Numbers, deepest: int, is_quarter_turn: bool, columns: Bytes) -> None:
    last = len(columns) - 1
    for depth in range(deepest + 1):
        row, col = lowest_bit_index(~stack[depth, ROWS]), stack[depth, PLACED]
        columns[row] = col
        columns[last - row] = last - col
        if is_quarter_turn:
            columns[col] = last - row
            columns[last - col] = row
