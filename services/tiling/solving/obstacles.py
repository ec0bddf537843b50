"""What stops a board from being tiled, as far as can be told without a search.

With one hole or none these are all the obstacles that there are, so a board that has none of them can be tiled.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import product
from typing import NamedTuple

from services.core.squares import Square
from services.tiling.board import Board
from services.tiling.marks import TILE_SQUARES

NEIGHBOURS = ((-1, 0), (0, -1), (0, 1), (1, 0))
PARTNERS = [
    [(row - own[0], col - own[1]) for row, col in tile if (row, col) != own]
    for tile in TILE_SQUARES.values()
    for own in tile
]
"""The steps from a square to the other two of its tile, for each of the twelve ways to cover it."""


class Cause(StrEnum):
    """These are stored, so a value never changes."""

    AREA = "area"
    ONE_WIDE = "one_wide"
    THREE_BY_ODD = "three_by_odd"
    SPLIT_STRIP = "split_strip"
    FIVE_BY_FIVE = "five_by_five"
    STRANDED_CORNER = "stranded_corner"
    LONE_SQUARE = "lone_square"
    CUT_OFF = "cut_off"
    DEAD_END = "dead_end"


class Obstacle(NamedTuple):
    """`square` is where the trouble lies, and `number` is a region's size or a dead end's line."""

    cause: Cause
    square: Square | None = None
    number: int | None = None


def find_obstacle(board: Board) -> Obstacle | None:
    if board.squares_to_cover % 3:
        return Obstacle(Cause.AREA)
    if min(board.rows, board.cols) == 1:
        return Obstacle(Cause.ONE_WIDE) if board.squares_to_cover else None
    if len(board.missing) > 1:
        return next(_obstacles_among_holes(board), None)
    cause = _cause_on_upright(board.upright())
    return Obstacle(cause) if cause else None


def _cause_on_upright(board: Board) -> Cause | None:
    if not board.missing:
        return Cause.THREE_BY_ODD if board.cols == 3 and board.rows % 2 else None
    row, col = board.missing[0]
    if board.cols == 2:
        return Cause.SPLIT_STRIP if row % 3 == 2 else None
    if board.cols == board.rows == 5:
        return Cause.FIVE_BY_FIVE if row % 2 or col % 2 else None
    return Cause.STRANDED_CORNER if board.cols == 5 and col == 2 and row in (1, board.rows - 2) else None


def _obstacles_among_holes(board: Board) -> Iterator[Obstacle]:
    free = set(product(range(board.rows), range(board.cols))).difference(board.missing)
    in_order = sorted(free)
    yield from (Obstacle(Cause.LONE_SQUARE, square) for square in in_order if not _can_cover(square, free))
    regions = [(_remove_region(square, free), square) for square in in_order if square in free]
    yield from (Obstacle(Cause.CUT_OFF, square, size) for size, square in sorted(regions) if size % 3)


def _can_cover(square: Square, free: set[Square]) -> bool:
    row, col = square
    return any(all((row + down, col + across) in free for down, across in steps) for steps in PARTNERS)


def _remove_region(start: Square, free: set[Square]) -> int:
    """Take the squares that are joined to `start` out of `free`, and count them."""
    free.remove(start)
    region = [start]
    for row, col in region:
        joined = free.intersection((row + down, col + across) for down, across in NEIGHBOURS)
        free -= joined
        region += joined
    return len(region)
