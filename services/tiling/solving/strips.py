"""Tiles any rectangle with one hole or none, in linear time.

A strip whose side is a multiple of 6 is a wall of 2 × 3 bricks, of two tiles each. Such strips are peeled off all four
sides until a small core is left, which is searched. Blocks are cut along the strips, so no tile lies across two.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from services.tiling.blocks import BLOCK_SIDE, Bands, Block, Layout, Pattern
from services.tiling.board import Board, Window
from services.tiling.marks import Gap, Marks, numbered, transposed
from services.tiling.solving.obstacles import find_obstacle
from services.tiling.solving.search import search

STRIP = 6
LONGEST_CORE = 14
BAND_SQUARES = 2**22
BRICK = np.array([[Gap.BOTTOM_RIGHT, Gap.TOP_LEFT, 0], [0, 0, 0]], np.uint8)


class Strips:
    """The board must have no obstacle."""

    def __init__(self, board: Board, block_side: int = BLOCK_SIDE) -> None:
        self.board = board
        self.core = _smallest_core(board)
        height, width = _block_shape(board, block_side)
        self.layout = Layout(
            _bands(board.rows, self.core.top, self.core.bottom, height),
            _bands(board.cols, self.core.left, self.core.right, width),
        )
        self.core_block = self.layout.under(self.core)[0].start

    def block(self, index: int) -> Block:
        place = self.layout.place(index)
        squares_before = (place.top * self.board.cols) + (place.left * place.height)
        # Dividing by 3 drops the hole, whether it is in an earlier block or in this one.
        shift = squares_before // 3
        owns = range(shift + 1, shift + 1 + (place.squares // 3))
        pattern = self._core_pattern(place) if index == self.core_block else _wall_pattern(place.height, place.width)
        return Block(place, pattern, owns, shift)

    def _core_pattern(self, place: Window) -> Pattern:
        core = self.core
        marks = np.empty((place.height, place.width), np.uint8)
        marks[core.inside(place)] = _search_core(_part(self.board, core))
        for strip in (
            Window(place.top, place.left, core.top - place.top, place.width),
            Window(core.top, place.left, core.height, core.left - place.left),
            Window(core.top, core.right, core.height, place.right - core.right),
            Window(core.bottom, place.left, place.bottom - core.bottom, place.width),
        ):
            if strip.squares:
                marks[strip.inside(place)] = _wall(strip.height, strip.width)
        return numbered(marks)


def _smallest_core(board: Board) -> Window:
    row, col = board.missing[0] if board.missing else (0, 0)
    spans = product(_core_spans(board.rows, row), _core_spans(board.cols, col))
    cores = [Window(top, left, height, width) for (top, height), (left, width) in spans]
    cores.sort(key=lambda core: core.squares)
    return next(core for core in cores if not find_obstacle(_part(board, core)))


def _core_spans(length: int, hole: int) -> Iterator[tuple[int, int]]:
    """Yield each start and size that holds line `hole` and leaves whole strips at both ends.

    No brick fits beside a size of 1.
    """
    for size in range(min(2, length), min(length, LONGEST_CORE) + 1):
        if (length - size) % STRIP == 0:
            starts = range(max(0, hole - size + 1), min(hole, length - size) + 1)
            yield from ((start, size) for start in starts if start % STRIP == 0)


def _part(board: Board, window: Window) -> Board:
    missing = tuple((row - window.top, col - window.left) for row, col in board.missing)
    return Board(window.height, window.width, missing)


def _block_shape(board: Board, side: int) -> tuple[int, int]:
    """Choose a block of about `side` × `side` squares. A very wide board gets low ones, as exports go row by row."""
    squares = side * side
    wanted_height = max(side, squares // board.cols)
    height = _whole_strips(min(wanted_height, BAND_SQUARES // board.cols))
    width = _whole_strips(squares // min(height, board.rows))
    return height, width


def _whole_strips(length: int) -> int:
    return max(STRIP, length - (length % STRIP))


def _bands(length: int, core_start: int, core_stop: int, step: int) -> Bands:
    before = core_start // step
    after = (length - core_stop) // step
    middle = length - ((before + after) * step)
    return Bands(step, before, middle, after)


def _wall(height: int, width: int) -> Marks:
    """Lay bricks in columns two squares wide. An odd width ends with a column of bricks that lie flat."""
    if height % STRIP:
        return transposed(_wall(width, height))
    flat = width % 2
    standing = np.tile(transposed(BRICK), (height // 3, (width - 3 * flat) // 2))
    return np.hstack([standing, np.tile(BRICK, (height // 2, flat))])


@lru_cache(maxsize=8)
def _wall_pattern(height: int, width: int) -> Pattern:
    return numbered(_wall(height, width))


_search_core = lru_cache(maxsize=1024)(search)
