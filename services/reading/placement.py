"""The queens that someone has put on a board, rightly or not, and what was asked of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.algebraic import read_squares, square_name
from services.core.errors import InvalidRequest
from services.core.squares import Square
from services.reading.errors import OffBoard, Unreadable

Numbers = NDArray[np.int64]

NOTATIONS = ("columns", "squares", "algebraic", "rows", "matrix")


class Question(NamedTuple):
    """The other fields of a check, as they were written. `shape` is the height and width of a board to be tiled."""

    notation: str | None = None
    n: int | None = None
    base: int | None = None
    fixed: Sequence[Any] = ()
    blocked: Sequence[Any] = ()
    torus: bool = False
    shape: tuple[int, int] | None = None

    def rules(self, n: int, line: int = 0) -> "Rules":
        """Read the squares for a board of side n. `line` is where they stand, if the text gave them."""
        if not (self.fixed or self.blocked):  # as for each board of a long list
            return Rules(torus=self.torus)
        try:
            fixed = read_squares(self.fixed, n, self.base or 0, "/fixed")
            return Rules(fixed, read_squares(self.blocked, n, self.base or 0, "/blocked"), self.torus)
        except InvalidRequest as refusal:
            raise Unreadable(line, refusal.detail, "/board" if line else refusal.pointer) from None


class Rules(NamedTuple):
    """What a board must keep to. The squares are 0-based and on the board."""

    fixed: tuple[Square, ...] = ()
    blocked: tuple[Square, ...] = ()
    torus: bool = False


class Placement(NamedTuple):
    """Queen `i` stands on `rows[i]`, `cols[i]`, which is 0-based. It was written from `line` on, in `notation`."""

    n: int
    rows: Numbers
    cols: Numbers
    notation: str = "columns"
    line: int = 0
    own_rules: Rules = Rules()
    """Those that came with it, as fields of its record."""

    @property
    def is_complete(self) -> bool:
        return len(self.rows) == self.n

    def has_one_in_each_row(self) -> bool:
        return self.is_complete and len(set(self.rows.tolist())) == self.n

    def is_like(self, other: "Placement") -> bool:
        """Tell whether two boards have the same queens, in any order."""
        mine, theirs = (np.sort((board.rows * board.n) + board.cols) for board in (self, other))
        return self.n == other.n and np.array_equal(mine, theirs)

    def square(self, queen: int) -> Square:
        return int(self.rows[queen]), int(self.cols[queen])

    def solution(self) -> Numbers:
        """Return the column of each row's queen. Each row must have one."""
        columns = np.empty(self.n, np.int64)
        columns[self.rows] = self.cols
        return columns

    def strays(self) -> NDArray[np.intp]:
        """Return the queens that are off the board. Unsigned, a negative number is a huge one."""
        return np.flatnonzero(np.maximum(self.rows.view(np.uint64), self.cols.view(np.uint64)) >= self.n)

    def require_on_board(self, question: Question) -> None:
        if not len(strays := self.strays()):
            return
        n, base, (row, col) = self.n, question.base or 0, self.square(strays[0])
        cure = "" if question.n else f' Its side is taken to be {n:,}, as long as the list. For another size, send "n".'
        if self.notation == "algebraic":
            name, last = square_name((row, col), n), square_name((0, n - 1), n)
            raise OffBoard(self.line, f"{name} is off the board, which runs from a1 to {last}.{cure}")
        shift = 1 if base else -1
        other = self._replace(rows=self.rows + shift * (self.notation == "squares"), cols=self.cols + shift)
        if not len(other.strays()):
            cure = f' If you count from {1 - base}, send "base": {1 - base}.'
        stray = (col if 0 <= row < n else row) + base
        cause = f"{stray} is off the board, whose rows and columns run from {base} to {n - 1 + base}."
        raise OffBoard(self.line, cause + cure)
