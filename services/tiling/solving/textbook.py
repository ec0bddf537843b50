"""The textbook recursion, for a board of side 2^k with one hole.

The next tile covers the three centre squares of the quadrants that lack the hole, and so gives each of them a hole.
The quadrants follow in the order top-left, top-right, bottom-left, bottom-right.
"""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from services.core.squares import Square
from services.tiling.blocks import BLOCK_SIDE, Bands, Block, Layout, LooseSquare, Pattern
from services.tiling.board import Board, Window

QUADRANTS = ((0, 0), (0, 1), (1, 0), (1, 1))


def is_textbook(board: Board) -> bool:
    return board.rows == board.cols and board.rows.bit_count() == 1 and len(board.missing) == 1


@dataclass(frozen=True)
class Textbook:
    side: int
    hole: Square
    block_side: int = BLOCK_SIDE

    @cached_property
    def layout(self) -> Layout:
        step = min(self.side, self.block_side)
        bands = Bands(step, 0, step, self.side // step - 1)
        return Layout(bands, bands, by_quadrants=True)

    def block(self, index: int) -> Block:
        """Follow the recursion down to one block, which owns the centre tiles laid since the block before it."""
        place = self.layout.place(index)
        half = self.side // 2
        hole = LooseSquare(0, *self.hole)
        laid = 0
        centres: list[LooseSquare] = []
        while half >= place.width:
            holes = _quadrant_holes(hole, half, laid + 1)
            quadrant = _quadrant_of(place.top, place.left, half)
            if quadrant == 0:
                centres += [square for square in holes if square != hole]
            else:
                centres = []  # a block of the first quadrant owns those laid so far
            laid += 1 + quadrant * _tiles(half)
            hole = holes[quadrant]
            half //= 2
        owns = range(laid + 1 - (len(centres) // 3), laid + 1 + _tiles(place.width))
        return Block(place, _pattern_around(hole, place), owns, laid, sorted({hole, *centres}))


def _tiles(side: int) -> int:
    return side * side // 3


def _quadrant_of(row: int, col: int, half: int) -> int:
    """Return the index in QUADRANTS of a square's quadrant, within the square of side `2 * half` that holds it."""
    down = (row // half) % 2
    across = (col // half) % 2
    return 2 * down + across


@lru_cache(maxsize=512)  # neighbouring blocks take the same way down
def _quadrant_holes(hole: LooseSquare, half: int, number: int) -> tuple[LooseSquare, ...]:
    """Lay tile `number` at the centre of the square of side `2 * half` around `hole`. Return each quadrant's hole."""
    top = hole.row - (hole.row % (2 * half))
    left = hole.col - (hole.col % (2 * half))
    holes = [LooseSquare(number, top + half - 1 + down, left + half - 1 + across) for down, across in QUADRANTS]
    holes[_quadrant_of(hole.row, hole.col, half)] = hole
    return tuple(holes)


def _pattern_around(hole: LooseSquare, place: Window) -> Pattern:
    """Return a square's pattern. All but the square with the board's own hole have theirs in a corner, and are kept."""
    side = place.width
    row, col = hole.row - place.top, hole.col - place.left
    is_in_corner = {row, col} <= {0, side - 1}
    return _corner_pattern(side, row, col) if is_in_corner else _pattern(side, row, col)


def _pattern(side: int, row: int, col: int) -> Pattern:
    cells = np.zeros((side, side), np.uint32)
    if side == 1:
        return Pattern(cells)
    half = side // 2
    whole = Window(0, 0, side, side)
    for quadrant, hole in enumerate(_quadrant_holes(LooseSquare(0, row, col), half, 1)):
        down, across = QUADRANTS[quadrant]
        place = Window(down * half, across * half, half, half)
        laid = 1 + quadrant * _tiles(half)
        cells[place.inside(whole)] = _pattern_around(hole, place).cells + laid
        cells[hole.row, hole.col] = hole.number
    return Pattern(cells)


_corner_pattern = cache(_pattern)
