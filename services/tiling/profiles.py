"""The broken profile: the sweep behind both counting and searching.

The sweep visits the squares in reading order and covers each, so every tile is laid at its first square. It reaches
at most `cols + 1` squares further. All that matters about the past is therefore the profile: which of this square and
the next `cols` are covered already. Square number s is bit `s % (cols + 1)`, so no bit ever moves: once the sweep has
left a square, its bit stands for the square that has just come into reach.

On a board of three columns, the squares have these bits. At the square in brackets, the profile is of those marked *.

    0   1  [2]*
    3*  0*  1*
    2   3   0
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
        self.rows, self.cols = board.rows, board.cols
        self.bits = board.cols + 1
        self.missing = {row * board.cols + col for row, col in board.missing}
        self.squares = board.rows * board.cols
        self.reach = {gap: self._reach(gap) for gap in Gap}

    def moves(self, square: int) -> list[Move]:
        if square in self.missing:
            return [Move(0, 0, 0)]
        bit = self._bit(square)
        moves = [Move(bit, bit, 0)]
        for gap in self._gaps_that_fit(square):
            near, far = (square + distance for distance in self.reach[gap])
            if near not in self.missing and far not in self.missing:
                covered = self._bit(near) | self._bit(far)
                moves.append(Move(bit | covered, 0, covered, gap))
        return moves

    def box(self, square: int, gap: int) -> int:
        """Return the top-left square of the box of the tile that is laid at `square`."""
        return square - 1 if gap == Gap.TOP_LEFT else square

    def _bit(self, square: int) -> int:
        return 1 << (square % self.bits)

    def _reach(self, gap: Gap) -> list[int]:
        """Say how far a tile's other two squares come after its first."""
        first, *others = (down * self.cols + across for down, across in TILE_SQUARES[gap])
        return [other - first for other in others]

    def _gaps_that_fit(self, square: int) -> list[Gap]:
        row, col = divmod(square, self.cols)
        if row == self.rows - 1:
            return []
        leftward = [Gap.TOP_LEFT] if col > 0 else []
        rightward = [Gap.TOP_RIGHT, Gap.BOTTOM_LEFT, Gap.BOTTOM_RIGHT] if col < self.cols - 1 else []
        return leftward + rightward
