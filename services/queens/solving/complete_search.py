"""Finds one solution or proves that there is none, by filling the row or column with the fewest open squares first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.random_numbers import Rng, random_below, seeded_rng
from services.queens.solving.branching import choose_line
from services.queens.solving.open_squares import (
    OpenSquares,
    cover,
    empty_open_squares,
    lines_through,
    next_bit,
    open_rows,
    square_on,
    uncover,
)
from services.queens.solving.partial_board import Columns, PartialBoard
from services.queens.solving.search import Outcome, Search

EXHAUSTED = -1
HOPELESS_SHARE = 1e-6


class Path(NamedTuple):
    """The search's stack. Each depth has the line being filled, its queen's bit, its options and those tried."""

    lines: NDArray[np.int64]
    bits: NDArray[np.int64]
    options: NDArray[np.int64]
    tried: NDArray[np.int64]
    rng: Rng


def backtracking(board: PartialBoard, seed: int) -> Search:
    """Search until there is a solution, or until every possibility has failed.

    An early mistake can trap the search on an easy board, so a hopeless search starts again with more patience.
    """
    size = len(board.rows)
    squares = empty_open_squares(board)
    lines, bits, options, tried = np.zeros((4, size + 1), np.int64)
    path = Path(lines, bits, options, tried, seeded_rng(seed))
    patience = 2 + (4 * size**2) // board.work_per_step  # in steps
    nodes = 0
    while True:
        yield from _reset(squares, path, board)
        depth = steps = 0
        while steps < patience or _share_searched(path, depth) > HOPELESS_SHARE:
            depth, placed = _advance(squares, path, depth, board.work_per_step)
            nodes += placed
            if depth in (EXHAUSTED, size):
                columns = None if depth == EXHAUSTED else _solution(squares, path, board)
                return Outcome(columns, {"nodes": nodes})
            steps += 1
            yield
        patience += 1 + patience // 4


def _reset(squares: OpenSquares, path: Path, board: PartialBoard) -> Iterator[None]:
    """Take all queens off and open every square that is not closed, pausing after each step."""
    for array in (*squares.bits, squares.counts, path.tried):
        array.fill(0)
        yield
    rows_per_step = 1 + board.work_per_step // (squares.size + 1)
    for start in range(0, squares.size, rows_per_step):
        open_rows(squares, board.closed, start, min(start + rows_per_step, squares.size))
        yield


def _share_searched(path: Path, depth: int) -> float:
    """Return the share of the whole tree that is done, supposing that every option is as large as its siblings."""
    share = 0.0
    levels = zip(path.options[:depth].tolist(), path.tried[:depth].tolist(), strict=True)
    for options, tried in reversed(list(levels)):
        share = (tried - 1 + share) / options
    return share


def _solution(squares: OpenSquares, path: Path, board: PartialBoard) -> Columns:
    lines, bits = path.lines[:-1], path.bits[:-1]
    is_row = lines < squares.size
    rows = np.where(is_row, lines, bits)
    cols = np.where(is_row, bits, lines - squares.size)
    columns = board.columns.copy()
    columns[squares.board_rows[rows]] = squares.board_cols[cols]
    return columns


@borrowing_kernel
def _advance(squares: OpenSquares, path: Path, depth: int, work: int) -> tuple[int, int]:
    """Search until `work` is spent, and return the depth and the number of queens placed.

    Each helper returns the work that it did.
    """
    placed = 0
    while EXHAUSTED < depth < squares.size and work > 0:
        work -= 1
        if path.tried[depth] == 0:
            work -= _choose_and_cover_line(squares, path, depth)
        else:
            work -= _lift_queen(squares, path, depth)
        if path.tried[depth] < path.options[depth]:
            work -= _place_next_queen(squares, path, depth)
            placed += 1
            depth += 1
        else:
            work -= uncover(squares, path.lines[depth])
            path.tried[depth] = 0
            depth -= 1
    return depth, placed


@inlined
def _choose_and_cover_line(squares: OpenSquares, path: Path, depth: int) -> int:
    line, work = choose_line(squares, squares.size - depth)
    path.lines[depth] = line
    path.options[depth] = squares.counts[line]
    path.bits[depth] = random_below(path.rng, squares.size)
    return work + cover(squares, line)


@inlined
def _place_next_queen(squares: OpenSquares, path: Path, depth: int) -> int:
    """Put a queen on the line's next open square. The squares are tried in a circle, from a random start."""
    line = path.lines[depth]
    bit = next_bit(squares, line, path.bits[depth] + 1)
    path.bits[depth] = bit if bit < squares.size else next_bit(squares, line, 0)
    path.tried[depth] += 1
    work = 0
    for crossing in _lines_of_queen(squares, path, depth):
        if crossing != line:
            work += cover(squares, crossing)
    return work


@inlined
def _lift_queen(squares: OpenSquares, path: Path, depth: int) -> int:
    work = 0
    for crossing in _lines_of_queen(squares, path, depth)[::-1]:
        if crossing != path.lines[depth]:
            work += uncover(squares, crossing)
    return work


@inlined
def _lines_of_queen(squares: OpenSquares, path: Path, depth: int) -> tuple[int, int, int, int]:
    row, col = square_on(squares, path.lines[depth], path.bits[depth])
    return lines_through(squares, row, col)
