"""A board, with the queens already on it and the squares that take none."""

from dataclasses import dataclass
from typing import NamedTuple

from services.core.fields import omitted_at
from services.core.squares import Square, in_base


class Clash(NamedTuple):
    """Why fixed queens can be part of no solution: two share a `line`, or one is on a blocked square."""

    squares: tuple[Square, ...]
    line: str | None = None

    def reason(self, base: int) -> str:
        shown = " and ".join(str(in_base(square, base)) for square in self.squares)
        if self.line is None:
            return f"The fixed queen on {shown} stands on a blocked square."
        return f"The fixed queens on {shown} attack each other along their {self.line}."


def lines_through(square: Square) -> list[tuple[str, int]]:
    """Give the name and number of each line through the square. On a torus, the numbers are taken mod n."""
    row, col = square
    return [("row", row), ("column", col), ("diagonal", row - col), ("antidiagonal", row + col)]


@dataclass(frozen=True)
class Board:
    """`fixed` and `blocked` are sorted and hold no repeats."""

    n: int
    fixed: tuple[Square, ...] = ()
    blocked: tuple[Square, ...] = ()
    torus: bool = omitted_at(False)
    """Diagonals and antidiagonals wrap round the edges."""

    @property
    def is_open(self) -> bool:
        return not (self.fixed or self.blocked)

    @property
    def free_rows(self) -> int:
        """Count the rows that have no fixed queen."""
        return self.n - len({row for row, _ in self.fixed})

    def clash(self) -> Clash | None:
        if on_blocked := set(self.fixed).intersection(self.blocked):
            return Clash((min(on_blocked),))
        holders: dict[tuple[str, int], Square] = {}
        for queen in self.fixed:
            for name, number in lines_through(queen):
                line = name, (number % self.n if self.torus else number)
                holder = holders.setdefault(line, queen)
                if holder != queen:
                    return Clash((holder, queen), name)
        return None
