"""The broken profile: the sweep behind both counting and searching.

The sweep visits the squares in reading order and covers each, so every tile is laid at its first square. It reaches
at most `cols + 1` squares further. All that matters about the past is therefore the profile: which of this square and
the next `cols` are covered already. Square number s is bit `s % (cols + 1)`, so no bit ever moves: once the sweep has
left a square, its bit stands for the square that has just come into reach.
"""

from typing import NamedTuple

from services.tiling.board import Board
from services.tiling.marks import TILE_SQUARES, Gap


class Move(NamedTuple):
    """A way past a square, which turns the bits `before` under `mask` into `after`. `gap` is 0 if no tile is laid."""

    mask: int
    before: int
    after: int
    gap: int = 0


class Sweep:
    """Its cost doubles with each column, so give it an upright board."""

    def __init__(self, board: Board) -> None:
        self.rows, self.cols, self.bits = board.rows, board.cols, board.cols + 1
        self.missing = {row * board.cols + col for row, col in board.missing}
        self.squares = board.rows * board.cols
        self.reach = {gap: self._reach(gap) for gap in Gap}

    def moves(self, square: int) -> list[Move]:
        if square in self.missing:
            return [Move(0, 0, 0)]
        bit = 1 << square % self.bits
        moves = [Move(bit, bit, 0)]
        for gap in self._gaps_that_fit(square):
            near, far = square + self.reach[gap][0], square + self.reach[gap][1]
            if near not in self.missing and far not in self.missing:
                covered = 1 << near % self.bits | 1 << far % self.bits
                moves.append(Move(bit | covered, 0, covered, gap))
        return moves

    def box(self, square: int, gap: int) -> int:
        """The top-left square of the box of the tile that is laid at `square`."""
        return square - (gap == Gap.TOP_LEFT)

    def _reach(self, gap: Gap) -> list[int]:
        """How far a tile's other two squares come after its first."""
        first, *others = (down * self.cols + across for down, across in TILE_SQUARES[gap])
        return [other - first for other in others]

    def _gaps_that_fit(self, square: int) -> list[Gap]:
        row, col = divmod(square, self.cols)
        leftward = [Gap.TOP_LEFT] if col > 0 else []
        rightward = [Gap.TOP_RIGHT, Gap.BOTTOM_LEFT, Gap.BOTTOM_RIGHT] if col < self.cols - 1 else []
        return leftward + rightward if row < self.rows - 1 else []
