"""Which solutions of a board a list holds, and the trees that must be searched to find them."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

import numpy as np

from services.core.checkpoint import Checkpoint
from services.core.fields import omitted_at
from services.queens.board import Board
from services.queens.listing.keys import SortedKeys, decode_keys
from services.queens.listing.lister import Lister
from services.queens.listing.symmetric import SymmetricLister
from services.queens.search.frontier import Bytes
from services.queens.search.orbits import Rotation
from services.queens.search.tree import Tree, rows_to_fill
from services.queens.symmetry import classify


@dataclass(frozen=True)
class Selection:
    """All of a board's solutions, or those `unchanged_by` a rotation.

    With `unique`, an open board keeps one solution of each symmetry class.
    """

    board: Board
    unique: bool = False
    unchanged_by: Rotation | None = omitted_at(None)

    @property
    def is_halved(self) -> bool:
        """Tell whether only the first half is searched, as the second is its mirror image in reverse order."""
        return self.board.is_open and self.board.n > 1 and not self.unique

    @property
    def is_whole_board(self) -> bool:
        """Tell whether the list is every solution of a flat board with no fixed queen, as `runs` finds them."""
        return not (self.unique or self.unchanged_by or self.board.fixed or self.board.torus)

    def roots(self) -> list[Tree]:
        """Return the trees to search, in order. Root `i` covers the positions from `i` to `i + 1`."""
        whole = Tree.of(self.board)
        if not all(whole.open_squares):  # a search could take years to reach the row that has none
            return [whole.keeping(0, 0)]
        if self.unique:
            return [_with_margin(whole, margin) for margin in range((self.board.n + 1) // 2)]
        return list(whole.between(Fraction(0), Fraction(1, 2))) if self.is_halved else [whole]

    def pieces(self, start: Fraction, stop: Fraction, checkpoint: Checkpoint) -> Iterator[Bytes]:
        """Yield the solutions between two positions, in order, as arrays of shape (n, solutions)."""
        for piece in self._found(start, stop, checkpoint):
            yield _representatives(piece) if self.unique else self._with_fixed(piece)

    def runs(self, start: Fraction, stop: Fraction, checkpoint: Checkpoint) -> Iterator[SortedKeys]:
        """Yield what the vector search finds between two positions. It is the list only if `is_whole_board`."""
        lister = Lister(len(rows_to_fill(self.board)), checkpoint)
        for tree in self._trees(start, stop):
            yield from lister.runs(tree)

    def _trees(self, start: Fraction, stop: Fraction) -> Iterator[Tree]:
        for number, root in enumerate(self.roots()):
            start_in_root = max(start - number, Fraction(0))
            stop_in_root = min(stop - number, Fraction(1))
            yield from root.between(start_in_root, stop_in_root)

    def _found(self, start: Fraction, stop: Fraction, checkpoint: Checkpoint) -> Iterator[Bytes]:
        """Yield arrays with a line for each row that has no fixed queen."""
        if self.unchanged_by:
            lister = SymmetricLister(self.board, self.unchanged_by, checkpoint)
            return chain.from_iterable(map(lister.pieces, self._trees(start, stop)))
        return map(decode_keys, self.runs(start, stop, checkpoint))

    def _with_fixed(self, piece: Bytes) -> Bytes:
        if not self.board.fixed:
            return piece
        columns = np.empty((self.board.n, piece.shape[1]), np.uint8)
        columns[list(rows_to_fill(self.board))] = piece
        for row, col in self.board.fixed:
            columns[row] = col
        return columns


def _with_margin(whole: Tree, margin: int) -> Tree:
    """Put the top queen `margin` from her corner. Were another edge's queen nearer, an image would be smaller."""
    n = len(whole.rows)
    inner_columns = (1 << (n - margin)) - (1 << margin)
    side_columns = 1 | (1 << (n - 1))
    tree = whole.with_queen(0, 1 << margin).keeping(n - 1, inner_columns)
    for row in (*range(margin), *range(n - margin, n)):
        tree = tree.keeping(row, ~side_columns)
    return tree


def _representatives(piece: Bytes) -> Bytes:
    """Keep the least of each class. An image can beat only a solution with two edge queens as near a corner."""
    last = len(piece) - 1
    margin = int(piece[0, 0])
    upper, lower, bottom = piece[margin], piece[last - margin], piece[last]
    tied = (upper == 0) | (upper == last) | (lower == 0) | (lower == last) | (bottom == last - margin)
    keep = ~tied
    keep[tied] = classify(piece.compress(tied, axis=1).T).symmetries == 0
    return piece.compress(keep, axis=1)
